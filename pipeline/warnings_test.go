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

func TestAFileThatFlagsWouldReadIsSkippedWithAWarning(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"a": "WB.\n", "bits": "1,0,1,1\n0,1,1,0\n1,1,1,0\n0,0,1,1\n", "answer": "2\n5 15\n", "notes": "To do\n"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	var warnings []string
	warn := func(message string) { warnings = append(warnings, message) }
	_, summary := outcome(t, dir, pipeline.Input{Paths: []string{dir}, OnWarning: warn})
	if summary.Rejects != 0 || len(summary.Skipped) != 3 || len(warnings) != 1 || !strings.Contains(warnings[0], "(try -p bishop") {
		t.Errorf("%+v, and the warnings %q", summary, warnings)
	}
}
