package pipeline_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver/stones"
)

var someMembers = []member{{"a/one.txt", []byte("WB\n")}, {"a/README", []byte("Two boards.\n")}, {"__MACOSX/a/._one.txt", []byte("BB\n")}, {"two.txt", []byte("1 1\n5\n")}}

func TestContainers(t *testing.T) {
	const both = "f/a/one.txt:1:1 stones WB|f/two.txt:1:1 coin 5|skipped f/a/README|skipped f/__MACOSX/a/._one.txt"
	deep := []byte("WB\n")
	for range 9 {
		deep = gzipped(t, deep)
	}
	none := pipeline.Input{}
	checkFiles(t, []fileCase{
		{"gzip, joined", string(gzipped(t, []byte("WB\n"))) + string(gzipped(t, []byte("BW\n"))), none, "1:1 stones WB|2:2 stones BW"},
		{"zstd around UTF-16", string(zstded(t, []byte("\xff\xfeW\x00B\x00"))), none, "1:1 stones WB"},
		{"an empty gzip", string(gzipped(t, nil)), none, ""},
		{"zip", string(zipped(t, zip.Deflate, someMembers...)), none, both},
		{"zip, stored", string(zipped(t, zip.Store, someMembers...)), none, both},
		{"tar", string(tarred(t, someMembers...)), none, both},
		{"tar in gzip", string(gzipped(t, tarred(t, someMembers...))), none, both},
		{"zip in tar in zstd", string(zstded(t, tarred(t, member{"in.zip", zipped(t, zip.Deflate, member{"b.gz", gzipped(t, []byte("WB\n"))})}))), none, "f/in.zip/b.gz:1:1 stones WB"},
		{"an archive without boards", string(tarred(t, someMembers[1])), none, "0:1 no_boards|skipped f/a/README"},
		{"too many layers", string(deep), none, "0:1 too_deep"},
		{"xz", "\xfd7zXZ\x00\x00\x04", none, "0:1 unsupported_file"},
	})
}

func manyStones(n int) []byte {
	p := stones.Puzzle()
	_, text, _ := bytes.Cut(puzzletest.Text(p, puzzletest.Generate(&p.Kinds[0], 1, 1000, n)), []byte("\n"))
	return text
}

func TestLargeMembersComeInOrder(t *testing.T) {
	members := []member{{"1", []byte("WB\n")}, {"2", manyStones(3000)}, {"3.gz", gzipped(t, manyStones(5000))}, {"4", []byte("BW\n")}}
	var want []string
	for _, m := range members {
		for _, line := range outcomeOfFile(t, m.content, pipeline.Input{}) {
			want = append(want, "f/"+m.name+line[1:])
		}
	}
	for name, archive := range map[string][]byte{"zip": zipped(t, zip.Deflate, members...), "tar": tarred(t, members...)} {
		if len(want) != 8002 || !slices.Equal(want, outcomeOfFile(t, archive, pipeline.Input{})) || !slices.Equal(want, outcomeOfPipe(t, archive, pipeline.Input{Workers: 5})) {
			t.Errorf("the %s archive gives other rows than its %d", name, len(want))
		}
	}
}

// TestCutOffContainers wants the boards before the cut, no part of a board, and a reject.
func TestCutOffContainers(t *testing.T) {
	members := []member{{"1", manyStones(150)}, {"2", manyStones(3)}, {"3", manyStones(150)}}
	for name, whole := range map[string][]byte{
		"gzip": gzipped(t, manyStones(300)), "zstd": zstded(t, manyStones(600)), "zip": zipped(t, zip.Deflate, members...),
		"stored zip": zipped(t, zip.Store, members...), "tar": tarred(t, members...), "tar.gz": gzipped(t, tarred(t, members...)),
	} {
		want := outcomeOfFile(t, whole, pipeline.Input{})
		cuts := []int{300, len(whole) / 3, len(whole) / 2 &^ 511, len(whole) * 3 / 4, len(whole) - 1030, 512 + (len(members[0].content)+511)&^511}
		for _, cut := range cuts {
			if cut >= len(whole) {
				continue
			}
			for _, got := range [][]string{outcomeOfFile(t, whole[:cut], pipeline.Input{}), outcomeOfPipe(t, whole[:cut], pipeline.Input{})} {
				boards := slices.DeleteFunc(slices.Clone(got), func(line string) bool { return strings.HasSuffix(line, " damaged_file") })
				if len(boards) == len(got) || !slices.Equal(boards, want[:len(boards)]) || len(boards) < len(want)*cut/len(whole)-140 {
					t.Errorf("%s cut at %d of %d: %d boards of %d, then %.60q", name, cut, len(whole), len(boards), len(want), got[len(boards):])
				}
			}
		}
	}
}

func TestADamagedMemberCostsNoOther(t *testing.T) {
	archive := zipped(t, zip.Store, member{"1", []byte("WB\n")}, member{"2", []byte("WWWWB\n")}, member{"3", []byte("BW\n")})
	archive = bytes.Replace(archive, []byte("WWWWB"), []byte("WW.WB"), 1)
	checkFiles(t, []fileCase{{"zip", string(archive), pipeline.Input{}, "f/1:1:1 stones WB|f/2:1:1 stones WW.WB|f/2:0:2 damaged_file|f/3:1:1 stones BW"}})
}

// fuzzFiles reads any bytes as a file and as a pipe. Within a source, records count up from 1 without a gap.
func fuzzFiles(f *testing.F, seeds ...[]byte) {
	for _, seed := range seeds {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, content []byte, settings uint8) {
		in := pipeline.Input{Workers: 1, Puzzle: []string{"", "tictactoe", "bishop", "omok"}[settings%4], Keep: []string{"id"}[:settings/4%2]}
		lines := outcomeOfPipe(t, content, in)
		if settings&8 != 0 {
			lines = outcomeOfFile(t, content, in)
		}
		last := 0
		for _, line := range lines {
			if match := numbered.FindStringSubmatch(line); match != nil {
				record, _ := strconv.Atoi(match[1])
				if record > 1 && record != last+1 {
					t.Fatalf("record %d follows %d in %q", record, last, lines)
				}
				last = cmp.Or(record, last)
			}
		}
	})
}

var numbered = regexp.MustCompile(`^f(?:/[\w./]*)?:(\d+):\d+ `)

func FuzzContainers(f *testing.F) {
	fuzzFiles(f, gzipped(f, []byte("WB\n")), zstded(f, []byte("WB\n")), zipped(f, zip.Deflate, someMembers...), zipped(f, zip.Store, someMembers[0]),
		tarred(f, someMembers[0]), []byte("\xff\xfeW\x00B\x00"))
}

func FuzzTables(f *testing.F) {
	fuzzFiles(f,
		[]byte("id,board\n1,XO..X.O.X\n\"a\"\"\",\"XOX\nOXO\nXOX\"\n"),
		[]byte("a;b;c;d;e;f;g;h;i;id\nx;o;b;b;x;b;o;b;x;1\n"),
		[]byte("@relation r\n@attribute id string\n@attribute board string\n@data\n'a\\'',XO..X.O.X\n"),
		[]byte(`{"id":1,"board":[[1,0],[0,1]]}`+"\n"+`{"board":"1\n1"}`),
		[]byte("[\n{\"board\": [\"XOX\", \"OXO\", \"XOX\"]},\n{}]"))
}

func FuzzParquet(f *testing.F) {
	type row struct {
		ID    *int64   `parquet:"id,optional"`
		Board []string `parquet:"board,list"`
	}
	var file bytes.Buffer
	must(f, parquet.Write(&file, []row{{new(int64(1)), []string{"XOX", "OXO", "XOX"}}, {}}))
	fuzzFiles(f, file.Bytes())
}
