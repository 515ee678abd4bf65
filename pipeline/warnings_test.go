package pipeline_test

import (
	"archive/tar"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/pipeline"
)

func TestWhatIsNotReadBesideBoardsIsAWarning(t *testing.T) {
	var links bytes.Buffer
	archive := tar.NewWriter(&links)
	must(t, archive.WriteHeader(&tar.Header{Name: "latest", Typeflag: tar.TypeSymlink, Linkname: "games"}), archive.Close())
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "f"), links.Bytes(), 0o666))
	var warnings []string
	warn := func(message string) { warnings = append(warnings, message) }
	_, summary := outcome(t, dir, pipeline.Input{Paths: []string{dir}, OnWarning: warn})
	if summary.Rejects != 0 || len(summary.Skipped) != 1 || len(warnings) != 1 || !strings.Contains(warnings[0], "symbolic link") {
		t.Errorf("%+v, and the warnings %q", summary, warnings)
	}
}

func TestLettersThatSeemToSkipIAreAWarning(t *testing.T) {
	for game, want := range map[string]int{"g8 a1 h8 a3 j8 a5 k8 a7 l8\n": 1, "g8 a1 h8 a3 i8 a5 j8 a7 k8\n": 0} {
		var warnings []string
		warn := func(message string) { warnings = append(warnings, message) }
		outcomeOfFile(t, []byte(game), pipeline.Input{OnWarning: warn})
		if len(warnings) != want || want > 0 && !strings.Contains(warnings[0], "skip-i") {
			t.Errorf("%q: the warnings %q; expected %d", game, warnings, want)
		}
	}
}
