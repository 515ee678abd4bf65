package input

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func TestLongReadsEndWhereAFileIsCut(t *testing.T) {
	content := make([]byte, 3<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	path := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	file, err := openFile(path, true)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	const offset = 1<<20 + 3
	buffer := make([]byte, 1<<20)
	for _, size := range []int{len(content), offset + len(buffer), offset + 12345, offset, 0} {
		if err := os.Truncate(path, int64(size)); err != nil {
			t.Fatal(err)
		}
		want := content[offset:max(offset, min(size, offset+len(buffer)))]
		n, err := file.(io.ReaderAt).ReadAt(buffer, offset)
		if !bytes.Equal(buffer[:n], want) || errors.Is(err, io.EOF) != (len(want) < len(buffer)) {
			t.Errorf("a file of %d bytes gives %d, %v; want %d", size, n, err, len(want))
		}
	}
}
