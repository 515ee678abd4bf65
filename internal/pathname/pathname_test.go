package pathname

import "testing"

func TestSourcesStartAtTheirInputsNames(t *testing.T) {
	names := New([]string{"/home/bo/games.zip", "../bo/corpus/", ".", "s3://bucket/bo/set", "/x/2023/all.csv", "/x/2024/all.csv", "-"})
	for source, want := range map[string]string{
		"/home/bo/games.zip/a/1.psq": "games.zip/a/1.psq", "../bo/corpus/b.txt": "corpus/b.txt", "./c/d.txt": "c/d.txt",
		"s3://bucket/bo/set/e.txt": "set/e.txt", "/x/2023/all.csv": "2023/all.csv", "/x/2024/all.csv": "2024/all.csv", "stdin": "stdin",
		"stdin/a/1.psq": "stdin/a/1.psq",
	} {
		if got := names.Of(source); got != want {
			t.Errorf("%s is shown as %s; expected %s", source, got, want)
		}
	}
}
