package input

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/boardmill/boardmill/pipeline/internal/packtest"
)

// bzippedWB is "WB" in bzip2, which Go cannot write.
const bzippedWB = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\xa4\x94\x59\xbe\x00\x00\x00\x86\x00\x10" +
	"\x00\x00\x80\x20\x00\x21\x00\x82\xb1\x77\x24\x53\x85\x09\x0a\x49\x45\x9b\xe0"

func stored(content []byte) File { return File{Name: "f"}.InMemory(content) }

func streamed(r io.Reader) File {
	return File{Name: "f", Size: -1, Open: func(context.Context) (io.ReadCloser, error) { return io.NopCloser(r), nil }}
}

// unpack returns "name=text" for each text in a file, "name!code" for each fault, and "name?" for what is passed over.
func unpack(t *testing.T, f File) (found []string) {
	t.Helper()
	fault := func(err error) string {
		if IsFatal(err) {
			t.Fatal(err)
		}
		return f.Name + "!" + FaultOf(err).Code
	}
	if f.Open == nil {
		return []string{f.Name + "?"}
	}
	content, err := Open(t.Context(), f)
	if err != nil {
		return []string{fault(err)}
	}
	defer content.Close()
	if content.MayHoldBoards {
		return []string{f.Name + "?warned"}
	}
	if content.Members == nil {
		text, err := io.ReadAll(content.Reader())
		found = append(found, f.Name+"="+string(text))
		if err != nil {
			found = append(found, fault(err))
		}
		return found
	}
	for member, err := range content.Members {
		if err != nil {
			found = append(found, fault(err))
		} else {
			found = append(found, unpack(t, member)...)
		}
	}
	return found
}

func TestLayersAreTakenOff(t *testing.T) {
	text := []byte("WB")
	members := []packtest.Member{{Name: "./a/one", Content: text}, {Name: "__MACOSX/._one", Content: text}, {Name: `b\two`}}
	const listed = "f/a/one=WB f/b/two="
	deepest := text
	for range maxLayers {
		deepest = packtest.Gzip(t, deepest)
	}
	innerZip := packtest.Zip(t, zip.Deflate, packtest.Member{Name: "b.gz", Content: packtest.Gzip(t, text)})
	twoStored := packtest.Zip(t, zip.Store, packtest.Member{Name: "1", Content: []byte("WWWB")}, packtest.Member{Name: "2", Content: text})
	for _, c := range []struct {
		name    string
		content []byte
		want    string
	}{
		{"plain", text, "f=WB"},
		{"empty", nil, "f="},
		{"gzip, joined", slices.Concat(packtest.Gzip(t, text), packtest.Gzip(t, text)), "f=WBWB"},
		{"an empty gzip", packtest.Gzip(t, nil), "f="},
		{"bzip2", []byte(bzippedWB), "f=WB"},
		{"zstd around UTF-16", packtest.Zstd(t, []byte("\xff\xfeW\x00B\x00")), "f=WB"},
		{"UTF-16, big end first", []byte("\xfe\xff\x00W\x00B"), "f=WB"},
		{"zip", packtest.Zip(t, zip.Deflate, members...), listed},
		{"zip, stored", packtest.Zip(t, zip.Store, members...), listed},
		{"tar", packtest.Tar(t, members...), listed},
		{"tar in gzip", packtest.Gzip(t, packtest.Tar(t, members...)), listed},
		{"zip in tar in zstd", packtest.Zstd(t, packtest.Tar(t, packtest.Member{Name: "in.zip", Content: innerZip})), "f/in.zip/b.gz=WB"},
		{"a damaged member", bytes.Replace(twoStored, []byte("WWWB"), []byte("W.WB"), 1), "f/1=W.WB f/1!damaged_file f/2=WB"},
		{"the most layers", deepest, "f=WB"},
		{"too many layers", packtest.Gzip(t, deepest), "f!too_deep"},
		{"xz, joined", slices.Concat(packtest.XZ(t, text), packtest.XZ(t, text)), "f=WBWB"},
		{"tar in xz", packtest.XZ(t, packtest.Tar(t, members...)), listed},
		{"7z", []byte("7z\xbc\xaf\x27\x1c\x00\x04"), "f!unsupported_file"},
	} {
		for how, f := range map[string]File{"file": stored(c.content), "pipe": streamed(iotest.HalfReader(bytes.NewReader(c.content)))} {
			if got := strings.Join(unpack(t, f), " "); got != c.want {
				t.Errorf("%s, as a %s: got %q, want %q", c.name, how, got, c.want)
			}
		}
	}
}

func TestAFailureOfTheSystemIsFatalThroughEveryLayer(t *testing.T) {
	failure := errors.New("the disk failed")
	packed := packtest.Gzip(t, bytes.Repeat([]byte("WB\n"), 100_000))
	read := 0
	f := streamed(io.MultiReader(bytes.NewReader(packed[:len(packed)-4]), Failing{failure})).Watch(func(n int) { read += n })
	content, err := Open(t.Context(), f)
	if err == nil {
		defer content.Close()
		_, err = io.Copy(io.Discard, content.Reader())
	}
	if !IsFatal(err) || !errors.Is(err, failure) || read != len(packed)-4 {
		t.Errorf("got %v after %d of %d bytes", err, read, len(packed))
	}
}

func TestAFileThatHasBecomeShorterIsFatal(t *testing.T) {
	f := stored([]byte("WB\n"))
	f.Size = 10
	if _, err := Open(t.Context(), f.Watch(func(int) {})); !IsFatal(err) {
		t.Errorf("got %v", err)
	}
}

func TestASilentPipeEndsWithTheContext(t *testing.T) {
	r, w := io.Pipe()
	defer func() { _ = w.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = w.Write([]byte("W")) // returns once Open is reading
		cancel()
	}()
	if _, err := Open(ctx, streamed(r)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestDetachLosesNothing(t *testing.T) {
	const limit = 4
	for _, c := range []struct {
		content  io.Reader
		detached bool
		want     string
	}{
		{strings.NewReader("WBWB"), true, "f=WBWB"},
		{strings.NewReader("WBWBWB"), false, "f=WBWBWB"},
		{io.MultiReader(strings.NewReader("WB"), Failing{io.ErrUnexpectedEOF}), false, "f=WB f!damaged_file"},
	} {
		f := streamed(c.content)
		f.Transient = true
		f = f.Detach(t.Context(), limit)
		if got := strings.Join(unpack(t, f), " "); got != c.want || f.Transient == c.detached {
			t.Errorf("got %q with Transient %t, want %q", got, f.Transient, c.want)
		}
	}
}
