package input

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode"
)

// SniffSize is how much of its start tells what a file is.
const SniffSize = 512

// A kind is what the first bytes say a file is.
type kind string

const (
	plain         kind = ""
	gzipped       kind = "gzip"
	zstandard     kind = "zstd"
	bzipped       kind = "bzip2"
	xzipped       kind = "xz"
	zipFile       kind = "zip"
	tarFile       kind = "tar"
	parquetFile   kind = "Parquet"
	arrayFile     kind = "NumPy"
	snappyFile    kind = "Snappy"
	utf16LE       kind = "UTF-16LE"
	utf16BE       kind = "UTF-16BE"
	utf32Text     kind = "UTF-32"
	unmarkedUTF16 kind = "UTF-16 without a byte-order mark"
)

var signatures = []struct {
	at    int
	magic string
	kind  kind
}{
	{257, "ustar\x00", tarFile},
	{257, "ustar  \x00", tarFile},
	{0, "\x1f\x8b", gzipped},
	{0, "\x28\xb5\x2f\xfd", zstandard},
	{1, "\x2a\x4d\x18", zstandard}, // a skippable frame, as pzstd starts with
	{4, "1AY&SY", bzipped},
	{0, zipEntryMagic, zipFile},
	{0, "PK\x05\x06", zipFile},
	{0, "PAR1\x15", parquetFile},
	{0, "\x93NUMPY", arrayFile},
	{0, "\xff\xfe\x00\x00", utf32Text},
	{0, "\x00\x00\xfe\xff", utf32Text},
	{0, "\xff\xfe", utf16LE},
	{0, "\xfe\xff", utf16BE},
	{0, "\xfd7zXZ\x00", xzipped},
	{0, "7z\xbc\xaf\x27\x1c", "7z"},
	{0, "Rar!\x1a\x07", "RAR"},
	{0, "\x04\x22\x4d\x18", "LZ4"},
	{0, "\xffRenLib\xff", "RenLib"},
	{0, "\xff\x06\x00\x00sNaPpY", snappyFile},
	{0, "\x82SNAPPY\x00", snappyFile},
}

// CanBeCut reports whether a range of a file that starts like this can be read alone: it is plain text, or has row groups.
func CanBeCut(start []byte) bool {
	k := sniff(start)
	return k == plain || k == parquetFile
}

func sniff(start []byte) kind {
	for _, s := range signatures {
		if end := s.at + len(s.magic); end <= len(start) && string(start[s.at:end]) == s.magic {
			return s.kind
		}
	}
	switch {
	case bytes.IndexByte(start, 0) < 0:
		return plain
	case bytes.HasPrefix(start, []byte("ORC")): // a text may start so too, but has no zero
		return "ORC"
	case isWideText(start, 2):
		return unmarkedUTF16
	case isWideText(start, 4):
		return utf32Text
	}
	return plain
}

// isWideText reports whether bytes, taken that many to a character in either order, are mostly ASCII
// and have no control character. It only chooses the words of a refusal: such a file is never decoded.
func isWideText(start []byte, width int) bool {
	for _, bigEndian := range []bool{false, true} {
		var ascii, controls int
		for unit := range slices.Chunk(start[:len(start)/width*width], width) {
			var little [4]byte
			copy(little[:], unit)
			if bigEndian {
				slices.Reverse(little[:width])
			}
			switch r := binary.LittleEndian.Uint32(little[:]); {
			case r < ' ' && !unicode.IsSpace(rune(r)):
				controls++
			case r <= unicode.MaxASCII:
				ascii++
			}
		}
		if controls == 0 && ascii > 1 && 2*ascii > len(start)/width {
			return true
		}
	}
	return false
}
