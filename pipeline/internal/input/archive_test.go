package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/pipeline/internal/packtest"
)

// expectUnpacked fails unless content gives what is wanted, as a file and from a pipe.
func expectUnpacked(t *testing.T, name string, content []byte, want string) {
	t.Helper()
	for how, f := range map[string]File{"file": stored(content), "pipe": streamed(bytes.NewReader(content))} {
		if got := strings.Join(unpack(t, f), " "); got != want {
			t.Errorf("%s, as a %s: got %q, want %q", name, how, got, want)
		}
	}
}

func TestZerosAfterAStreamArePadding(t *testing.T) {
	text := []byte("WB")
	for name, stream := range map[string][]byte{
		"gzip": packtest.Gzip(t, text), "zstd": packtest.Zstd(t, text), "bzip2": []byte(bzippedWB), "xz": packtest.XZ(t, text),
	} {
		for _, size := range []int{1, 2, 3, 4, 5, 9, 12, 10240, 2 * maxReadBuffer} {
			if name == "xz" && size%4 != 0 {
				continue // its streams and their padding are multiples of four
			}
			zeros := make([]byte, size)
			expectUnpacked(t, name, slices.Concat(stream, zeros), "f=WB")
			expectUnpacked(t, name+", joined", slices.Concat(stream, zeros, stream, zeros), "f=WBWB")
			for _, rest := range []string{"?", "some text", "and a longer text than any header"} {
				expectUnpacked(t, name+" with a rest", slices.Concat(stream, zeros, []byte(rest)), "f=WB f!damaged_file")
			}
		}
	}
}

func TestEveryKindOfZstdFrameAndBlockIsPassed(t *testing.T) {
	const skippable = "\x50\x2a\x4d\x18\x02\x00\x00\x00\x00\x00"
	const repeatedThenRaw = "\x28\xb5\x2f\xfd\x00\x00" + "\x1a\x00\x00W" + "\x09\x00\x00B"
	long := strings.Repeat("WB.", 200_000)
	content := slices.Concat([]byte(skippable+repeatedThenRaw+skippable), packtest.Zstd(t, []byte(long)), []byte{0})
	expectUnpacked(t, "zstd", content, "f=WWWB"+long)
}

func TestAnXZDictionaryIsBounded(t *testing.T) {
	content := packtest.XZ(t, []byte("WB"))
	const codeOf4GiB = 40
	content[bytes.Index(content, []byte("\x21\x01"))+2] = codeOf4GiB
	expectUnpacked(t, "xz", content, "f!unsupported_file")
}

func TestArchivesOfOtherPrograms(t *testing.T) {
	const boards = "f/boards.txt=XO.......\nXOXXOOOXX\nOOOXX.X..\nXXXOO....\n"
	for name, want := range map[string]string{
		"legacy-names.zip": "f/対局表.txt=XO.......\n f/棋譜.txt=XOXXOOOXX\n",
		"padded.tar.gz":    boards,
		"boards.tar.xz":    boards,
	} {
		content, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		expectUnpacked(t, name, content, want)
	}
}

func TestLegacyNames(t *testing.T) {
	for name, want := range map[string]string{
		"caf\x82\\M\x81ller.txt":       "café/Müller.txt",
		"\x9abung Gr\x94\xe1e":         "Übung Größe",
		"\x95\\.txt":                   "表.txt",
		"a\x95\\.txt":                  "a表.txt",
		"\x83\\\x83t\x83g\\1":          "ソフト/1",
		"\xb3\\\xa5\\.sgf":             "許功.sgf",
		"\xce\xe5\xd7\xd3\xc6\xe5.psq": "五子棋.psq",
		"\xc6\xe5\xc6\xd7":             "棋谱",
		"\xbf\xc0\xb8\xf1":             "오목",
	} {
		expectUnpacked(t, want, packtest.Zip(t, zip.Store, packtest.Member{Name: name}), "f/"+want+"=")
	}
}

func zipOf(t *testing.T, header *zip.FileHeader) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	_, err := archive.CreateHeader(header)
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestAUnicodePathCountsUnlessTheMemberWasRenamed(t *testing.T) {
	const unicodeName = "партия"
	extra := []byte{0x75, 0x70, byte(5 + len(unicodeName)), 0, 1}
	extra = binary.LittleEndian.AppendUint32(extra, crc32.ChecksumIEEE([]byte("??????")))
	extra = append(extra, unicodeName...)
	for name, want := range map[string]string{"??????": unicodeName, "renamed": "renamed"} {
		expectUnpacked(t, name, zipOf(t, &zip.FileHeader{Name: name, Extra: extra}), "f/"+want+"=")
	}
}

func TestLinksInArchivesAreReported(t *testing.T) {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	err := errors.Join(
		archive.WriteHeader(&tar.Header{Name: "hard", Typeflag: tar.TypeLink, Linkname: "a"}),
		archive.WriteHeader(&tar.Header{Name: "soft", Typeflag: tar.TypeSymlink, Linkname: "absent"}),
		archive.WriteHeader(&tar.Header{Name: ".hidden", Typeflag: tar.TypeLink, Linkname: "a"}),
		archive.WriteHeader(&tar.Header{Name: "a"}),
		archive.Close(),
	)
	if err != nil {
		t.Fatal(err)
	}
	expectUnpacked(t, "tar", out.Bytes(), "f/hard!unsupported_file f/soft?warned f/a=")

	link := &zip.FileHeader{Name: "soft"}
	link.SetMode(fs.ModeSymlink)
	if got := unpack(t, stored(zipOf(t, link))); !slices.Equal(got, []string{"f/soft?warned"}) {
		t.Errorf("zip: got %q", got)
	}
}

// FuzzOpen holds that no content panics, or ends the run as a failure of the system would.
func FuzzOpen(f *testing.F) {
	text, padding := []byte("WB"), make([]byte, 8)
	for _, seed := range [][]byte{
		packtest.Gzip(f, text), packtest.Zstd(f, text), []byte(bzippedWB), packtest.XZ(f, text),
		packtest.Zip(f, zip.Store, packtest.Member{Name: "\x95\\.txt", Content: text}),
	} {
		f.Add(slices.Concat(seed, padding))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		unpack(t, stored(content))
		unpack(t, streamed(bytes.NewReader(content)))
	})
}

func TestAKnownFormatIsNamed(t *testing.T) {
	library := stored([]byte("\xffRenLib\xff\x03\x04\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x78\x00"))
	library.Named = true
	_, err := Open(t.Context(), library)
	if err == nil || !strings.Contains(err.Error(), "in the format RenLib") {
		t.Errorf("got %v", err)
	}
}
