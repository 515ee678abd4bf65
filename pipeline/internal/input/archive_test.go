package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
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
			if name == "bzip2" && size < 2 || name == "zstd" && size < 4 {
				continue // their decoders take less than a signature for a stream that is cut off
			}
			zeros := make([]byte, size)
			expectUnpacked(t, name, slices.Concat(stream, zeros), "f=WB")
			expectUnpacked(t, name+", joined", slices.Concat(stream, stream, zeros), "f=WBWB")
			expectUnpacked(t, name+" with a rest", slices.Concat(stream, zeros, []byte("a text longer than any header")), "f=WB f!damaged_file")
		}
	}
}

func TestEveryKindOfZstdFrameAndBlockIsPassed(t *testing.T) {
	const skippable = "\x50\x2a\x4d\x18\x02\x00\x00\x00\x00\x00"
	const repeatedThenRaw = "\x28\xb5\x2f\xfd\x00\x00" + "\x1a\x00\x00W" + "\x09\x00\x00B"
	long := strings.Repeat("WB.", 200_000)
	content := slices.Concat([]byte(skippable+repeatedThenRaw+skippable), packtest.Zstd(t, []byte(long)), make([]byte, 4))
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
		"legacy-names.zip": "f/%91%CE%8B%C7%95%5C.txt=XO.......\n f/%8A%FB%95%88.txt=XOXXOOOXX\n",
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

func TestANameThatIsNotUTF8IsEscaped(t *testing.T) {
	for name, want := range map[string]string{
		"caf\x82/a.txt": "caf%82/a.txt",
		"caf\x83/a.txt": "caf%83/a.txt",
		"\x82%83":       "%82%2583",
		"\x95\\.txt":    "%95%5C.txt", // in Shift-JIS, no hidden file in a folder
		"表\\100%.txt":   "表/100%.txt",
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

func TestAnUnsupportedFormatIsNamed(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"a.lib", "\xffRenLib\xff\x03\x04\xff\xff\x78\x00", "RenLib"},
		{"000000_0", "ORC\n\x0b\n\x03\x00\x00\x00\x12\x04", "ORC"},
		{"part-0.txt.snappy", "\x00\x00\x00\x03\x00\x00\x00\x05\x03\x08WB\n", "Snappy"},
		{"a.sz", "\xff\x06\x00\x00sNaPpY", "Snappy"},
		{"a", "\xff\xfe\x00\x00W\x00\x00\x00", "UTF-32"},
		{"a", "\x00\x00\xfe\xff\x00\x00\x00W", "UTF-32"},
		{"a", "W\x00\x00\x00B\x00\x00\x00", "UTF-32"},
		{"a", "\x00W\x00B", "UTF-16 without"},
		{"a", "\xcb\x68\n\x00W\x00B\x00", "UTF-16 without"}, // under a Chinese title
	} {
		for _, named := range []bool{false, true} {
			_, err := Open(t.Context(), File{Name: c.name, Named: named}.InMemory([]byte(c.content)))
			if err == nil || FaultOf(err).Code != Unsupported || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%q: got %v, want %s", c.content, err, c.want)
			}
		}
	}
	for _, other := range []string{"ORCHIDS\n", "\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00", "\x01\x00\x02\x00"} {
		expectUnpacked(t, other, []byte(other), "f="+other)
	}
}

// copies returns a zip archive with that many members of the same content.
func copies(t *testing.T, n int, content []byte) []byte {
	members := make([]packtest.Member, n)
	for i := range members {
		members[i] = packtest.Member{Name: strconv.Itoa(i), Content: content}
	}
	return packtest.Zip(t, zip.Deflate, members...)
}

func TestNestedMembersCountTowardsOneLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("it unpacks tens of thousands of members")
	}
	content := []byte("WB")
	for range 5 {
		content = copies(t, 16, content)
	}
	tarred := packtest.Tar(t, packtest.Member{Name: "a", Content: content})
	for name, bomb := range map[string]File{"zip": stored(content), "tar on a pipe": streamed(bytes.NewReader(tarred))} {
		got := unpack(t, bomb)
		if faults := strings.Count(strings.Join(got, " "), "!too_large"); faults != 1 || len(got) > freeMembers+len(tarred) {
			t.Errorf("%s: %d members and %d faults", name, len(got), faults)
		}
	}
	if got := unpack(t, stored(packtest.Zip(t, zip.Store, make([]packtest.Member, 2*freeMembers)...))); len(got) != 2*freeMembers {
		t.Errorf("a plain archive gave %d members", len(got))
	}
}

func TestAHugeZipDirectoryIsNotLoaded(t *testing.T) {
	d := directoryReader{at: strings.NewReader(strings.Repeat("PK\x01\x02", 2*maxMembers))}
	_, err := io.Copy(io.Discard, io.NewSectionReader(&d, 0, 8*maxMembers))
	if err == nil || FaultOf(err).Code != "too_large" || d.entries < maxMembers {
		t.Errorf("got %v after %d entries", err, d.entries)
	}
}

func TestTheDirectoryOfAnInnerZipIsNotTakenForTheOuterOne(t *testing.T) {
	inner := copies(t, 1, []byte("WB"))
	outer := packtest.Zip(t, zip.Store, packtest.Member{Name: "a.zip", Content: inner}, packtest.Member{Name: "b", Content: []byte("BW")})
	expectUnpacked(t, "cut off", outer[:bytes.Index(outer, inner)+len(inner)+5], "f!damaged_file")
	expectUnpacked(t, "empty", packtest.Zip(t, zip.Store), "")
}

func TestALargeZipOnAPipeIsSpooled(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	text := bytes.Repeat([]byte("WB.\n"), spoolInMemory)
	archive := packtest.Zip(t, zip.Store, packtest.Member{Name: "a", Content: text})
	if got := unpack(t, streamed(bytes.NewReader(archive))); !slices.Equal(got, []string{"f/a=" + string(text)}) {
		t.Errorf("got %.40q", got)
	}
	c := &Content{Stream: bytes.NewReader(archive)}
	if err := c.spool(t.Context(), "f", int64(len(archive))-1); err == nil || FaultOf(err).Code != "too_large" {
		t.Errorf("past the limit: %v", err)
	}
	c.Close()
	if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}

	t.Setenv("TMPDIR", temp+"/absent")
	if _, err := Open(t.Context(), streamed(bytes.NewReader(archive))); !IsFatal(err) || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("without a temporary folder: %v", err)
	}
}
