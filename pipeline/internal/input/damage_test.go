package input

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/boardmill/boardmill/pipeline/internal/packtest"
)

// readAll returns the texts of a file and its members, joined, and its errors.
func readAll(t *testing.T, f File) (text []byte, errs []error) {
	content, err := Open(t.Context(), f)
	if err != nil {
		return nil, []error{err}
	}
	defer content.Close()
	if content.Members == nil {
		if text, err = io.ReadAll(content.Reader()); err != nil {
			errs = append(errs, err)
		}
		return text, errs
	}
	for member, err := range content.Members {
		if err != nil {
			return text, append(errs, err)
		}
		if member.Open != nil {
			more, moreErrs := readAll(t, member)
			text, errs = append(text, more...), append(errs, moreErrs...)
		}
	}
	return text, errs
}

// packedBoards returns a text, and files that hold it in each way that has a checksum.
func packedBoards(t *testing.T) (text []byte, files map[string][]byte) {
	bzipped, err := os.ReadFile("testdata/boards.txt.bz2")
	text, errs := readAll(t, stored(bzipped))
	if err != nil || errs != nil {
		t.Fatal(err, errs)
	}
	members := []packtest.Member{{Name: "1", Content: text[:700]}, {Name: "2", Content: text[700:]}}
	return text, map[string][]byte{
		"gzip": packtest.Gzip(t, text), "zstd": packtest.Zstd(t, text), "bzip2": bzipped, "xz": packtest.XZ(t, text),
		"zip": packtest.Zip(t, zip.Deflate, members...), "tar in gzip": packtest.Gzip(t, packtest.Tar(t, members...)),
		"zstd in gzip": packtest.Gzip(t, packtest.Zstd(t, text)),
	}
}

func TestEveryCutIsToldAsOne(t *testing.T) {
	step := 1
	if testing.Short() {
		step = 7
	}
	text, files := packedBoards(t)
	files["tar"] = packtest.Tar(t, packtest.Member{Name: "1", Content: text[:700]}, packtest.Member{Name: "2", Content: text[700:]})
	for name, whole := range files {
		end := len(whole)
		if name == "tar" {
			end -= 2*tarBlock - 1 // nothing is missing from there on
		}
		for cut := 0; cut < end; cut += step {
			if sniff(whole[:cut]) != sniff(whole) {
				continue // it is not yet known for what it is
			}
			got, errs := readAll(t, stored(whole[:cut]))
			// A few bytes of an inner format are not known for what they are either.
			isSound := bytes.HasPrefix(text, got) || name != string(sniff(whole)) && len(got) < SniffSize
			if len(errs) != 1 || !IsCutOff(errs[0]) || FaultOf(errs[0]).Code != DamagedFile || !isSound {
				t.Errorf("%s cut at %d of %d: %d bytes, %v", name, cut, len(whole), len(got), errs)
			}
		}
	}
}

func TestWrongTextIsNeverToldAsACut(t *testing.T) {
	text, files := packedBoards(t)
	step := 1
	if testing.Short() {
		step = 11
	}
	for name, whole := range files {
		for bit := 0; bit < 8*len(whole); bit += step {
			damaged := slices.Clone(whole)
			damaged[bit/8] ^= 1 << (bit % 8)
			if sniff(damaged) != sniff(whole) || name == "xz" && xzDictionarySize(damaged) != xzDictionarySize(whole) {
				continue
			}
			got, errs := readAll(t, stored(damaged))
			isDoubted := slices.ContainsFunc(errs, func(err error) bool { return !IsCutOff(err) })
			if !bytes.HasPrefix(text, got) && !isDoubted {
				t.Errorf("%s with bit %d of %d flipped: wrong text of %d bytes, and %v", name, bit, 8*len(whole), len(got), errs)
			}
		}
	}
}

func TestDamageInAMemberOfATarIsAlsoTheArchives(t *testing.T) {
	text, _ := packedBoards(t)
	tarred := packtest.Tar(t, packtest.Member{Name: "1", Content: text}, packtest.Member{Name: "2", Content: text})
	got := unpack(t, streamed(io.MultiReader(bytes.NewReader(tarred[:3000]), Failing{errCorrupt})))
	if want := []string{"f/2!damaged_file", "f!damaged_file"}; len(got) != 4 || !slices.Equal(got[2:], want) {
		t.Errorf("got %.30q", got)
	}
}
