package input

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/foldertest"
)

func TestFindWalksInNameOrder(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"in/b/2", "in/b/10", "in/a", "in/.git/HEAD", "in/out/part", "other/c"} {
		foldertest.Write(t, name, []byte(filepath.Base(name)))
	}
	if err := errors.Join(os.Symlink("..", "in/b/up"), os.Symlink("absent", "in/broken"), os.Symlink("../other", "in/linked")); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	output, err := os.Stat("in/out")
	if err != nil {
		t.Fatal(err)
	}
	finder := Finder{Outputs: []fs.FileInfo{output}}
	files, err := finder.Find(t.Context(), "in")
	var got []string
	for _, f := range files {
		got = append(got, unpack(t, f)...)
		if f.Named || (f.Stamp == "") != (f.Open == nil) {
			t.Errorf("got %+v", f)
		}
	}
	want := []string{"in/a=a", "in/b/10=10", "in/b/2=2", "in/b/up?", "in/broken!damaged_file", "in/linked/c=c"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}

	if files, err := finder.Find(t.Context(), "in/.git/HEAD"); err != nil || !files[0].Named || files[0].Size != 4 {
		t.Errorf("a hidden file that is named: %+v, %v", files, err)
	}
	if _, err := finder.Find(t.Context(), "in/out"); err == nil || !strings.Contains(err.Error(), "both an input and the output") {
		t.Errorf("the output: %v", err)
	}
	if _, err := finder.Find(t.Context(), "absent"); !IsFatal(err) || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file: %v", err)
	}
}

func TestRedirectedStdinIsReadFromWhereItStands(t *testing.T) {
	name := filepath.Join(t.TempDir(), "f")
	foldertest.Write(t, name, []byte("title\nWB"))
	stdin, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = stdin.Close() }()
	if _, err := stdin.Seek(int64(len("title\n")), io.SeekStart); err != nil {
		t.Fatal(err)
	}
	files, err := (&Finder{Stdin: stdin}).Find(t.Context(), "-")
	if err != nil {
		t.Fatal(err)
	}
	if got := unpack(t, files[0]); files[0].Size != 2 || files[0].Stamp != "" || got[0] != "stdin=WB" {
		t.Errorf("got %q from %+v", got, files[0])
	}
}
