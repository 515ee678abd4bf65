package program

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/internal/store"
)

// CheckNotRead refuses an output that is one of the files that a command reads, or a file below one of the
// folders, under whatever name. "-" is standard input. The pipeline makes this check itself for the boards that it reads.
func CheckNotRead(output string, reads ...string) error {
	written, _ := os.Stat(output) // nil if there is no such file, which is the same as none
	for _, name := range reads {
		isRead := name == output && !store.IsStream(output)
		if info := statInput(name); written != nil && info != nil {
			isRead = isSameFile(info, written) || info.IsDir() && holds(name, written)
		}
		if isRead {
			return fmt.Errorf("%s is both an input and the output; expected an output of its own", output)
		}
	}
	return nil
}

// CheckStdout is a command's PreRunE. It refuses standard output that is redirected to a file which the arguments
// name as an input, as by "show a.txt >> a.txt". Without arguments the input is standard input.
func CheckStdout(_ *cobra.Command, inputs []string) error {
	written, _ := os.Stdout.Stat()
	if len(inputs) == 0 {
		inputs = []string{"-"}
	}
	for _, name := range inputs {
		if isSameFile(statInput(name), written) {
			return fmt.Errorf("%s is both an input and the output; expected an output of its own", name)
		}
	}
	return nil
}

// statInput returns nil if there is no such file.
func statInput(name string) (info fs.FileInfo) {
	if name == "-" {
		info, _ = os.Stdin.Stat()
	} else {
		info, _ = os.Stat(name)
	}
	return info
}

func isSameFile(a, b fs.FileInfo) bool { return os.SameFile(a, b) && a.Mode().IsRegular() }

// holds reports whether a file lies below a folder. What cannot be listed cannot be read either.
func holds(folder string, file fs.FileInfo) (found bool) {
	tree := os.DirFS(folder)
	_ = fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, _ error) error {
		info, _ := fs.Stat(tree, name)
		found = found || isSameFile(info, file)
		return nil
	})
	return found
}

// CheckPage checks the output of a command that writes a page of HTML. Such a command learns only from
// its tables which other files it reads, and none of those is a page. So it replaces only a page.
func CheckPage(ctx context.Context, output string) error {
	if store.IsStdout(output) {
		return nil
	}
	file, err := store.Resolve(ctx, output)
	if err != nil {
		return err
	}
	if err := file.Check(ctx); err != nil {
		return err
	}
	target := output
	if resolved, err := filepath.EvalSymlinks(output); err == nil {
		target = resolved
	}
	if strings.HasPrefix(strings.ToLower(filepath.Ext(target)), ".htm") {
		return nil
	}
	const pageStart = "<!doctype html"
	start := make([]byte, len(pageStart))
	n := 0
	err = file.Inspect(ctx, func(content *io.SectionReader) (err error) {
		n, err = content.Read(start)
		return err
	})
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if n > 0 && !bytes.EqualFold(start, []byte(pageStart)) {
		return fmt.Errorf("%s exists, and is no page; expected a name such as report.html", output)
	}
	return nil
}
