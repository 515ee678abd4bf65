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
	"github.com/boardmill/boardmill/pipeline/internal/packtest"
	"github.com/boardmill/boardmill/solver/all"
	"github.com/boardmill/boardmill/solver/stones"
)

type member = packtest.Member

var someMembers = []member{{Name: "a/one.txt", Content: []byte("WB\n")}, {Name: "a/README", Content: []byte("Two boards.\n")}, {Name: "__MACOSX/a/._one.txt", Content: []byte("BB\n")}, {Name: "two.txt", Content: []byte("1 1\n5\n")}}

// Package input tests each kind of layer. These are the rows that members and faults of whole files give.
func TestContainers(t *testing.T) {
	const both = "f/a/one.txt:1:1 stones WB|f/two.txt:1:1 coin 5|skipped f/a/README"
	none := pipeline.Input{}
	checkFiles(t, []fileCase{
		{"zip", string(packtest.Zip(t, zip.Deflate, someMembers...)), none, both},
		{"tar in gzip", string(packtest.Gzip(t, packtest.Tar(t, someMembers...))), none, both},
		{"an archive without boards", string(packtest.Tar(t, someMembers[1])), none, "0:1 no_boards|skipped f/a/README"},
		{"7z", "7z\xbc\xaf\x27\x1c\x00\x04", none, "0:1 unsupported_file"},
	})
}

// RenjuNet's players take megabytes before its first game, which names them by number.
func TestAPreambleIsReadHoweverLong(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads megabytes of XML")
	}
	players := strings.Repeat(`<player id="1" surname="`+strings.Repeat("a", 1000)+`"/>`+"\n", 5000)
	text := "<database>\n<players>\n" + players + "</players>\n" + `<rules><rule id="1" category="1"/></rules>` +
		"\n<games>\n" + `<game rule="1"><move>h8</move></game>` + "\n</games>\n</database>\n"
	var answers bytes.Buffer
	in := pipeline.Input{Puzzles: all.Puzzles(), Stdin: strings.NewReader(text)}
	summary, err := pipeline.Run(t.Context(), pipeline.Job{Input: in, Stdout: &answers})
	// A note would say that the rule, which follows the players, was assumed.
	if err != nil || answers.String() != "none\n" || len(summary.Notes) > 0 {
		t.Errorf("got %q with the notes %v, %v", answers.String(), summary.Notes, err)
	}
}

func manyStones(n int) []byte {
	p := stones.Puzzle()
	_, text, _ := bytes.Cut(puzzletest.Text(p, puzzletest.Generate(&p.Kinds[0], 1, 1000, n)), []byte("\n"))
	return text
}

func TestLargeMembersComeInOrder(t *testing.T) {
	members := []member{{Name: "1", Content: []byte("WB\n")}, {Name: "2", Content: manyStones(3000)}, {Name: "3.gz", Content: packtest.Gzip(t, manyStones(5000))}, {Name: "4", Content: []byte("BW\n")}}
	var want []string
	for _, m := range members {
		for _, line := range outcomeOfFile(t, m.Content, pipeline.Input{}) {
			want = append(want, "f/"+m.Name+line[1:])
		}
	}
	for name, archive := range map[string][]byte{"zip": packtest.Zip(t, zip.Deflate, members...), "tar": packtest.Tar(t, members...)} {
		if len(want) != 8002 || !slices.Equal(want, outcomeOfFile(t, archive, pipeline.Input{})) || !slices.Equal(want, outcomeOfPipe(t, archive, pipeline.Input{Workers: 5})) {
			t.Errorf("the %s archive gives other rows than its %d", name, len(want))
		}
	}
}

// TestCutOffContainers wants the boards before the cut, no part of a board, and a reject.
func TestCutOffContainers(t *testing.T) {
	members := []member{{Name: "1", Content: manyStones(150)}, {Name: "2", Content: manyStones(3)}, {Name: "3", Content: manyStones(150)}}
	for name, whole := range map[string][]byte{
		"gzip": packtest.Gzip(t, manyStones(300)), "zstd": packtest.Zstd(t, manyStones(600)),
		"tar": packtest.Tar(t, members...), "tar.gz": packtest.Gzip(t, packtest.Tar(t, members...)),
	} {
		want := outcomeOfFile(t, whole, pipeline.Input{})
		cuts := []int{300, len(whole) / 3, len(whole) / 2 &^ 511, len(whole) * 3 / 4, len(whole) - 1030, 512 + (len(members[0].Content)+511)&^511}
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
	archive := packtest.Zip(t, zip.Store, member{Name: "1", Content: []byte("WB\n")}, member{Name: "2", Content: []byte("WWWWB\n")}, member{Name: "3", Content: []byte("BW\n")})
	archive = bytes.Replace(archive, []byte("WWWWB"), []byte("WW.WB"), 1)
	checkFiles(t, []fileCase{{"zip", string(archive), pipeline.Input{}, "f/1:1:1 stones WB|f/2:0:1 damaged_file|f/3:1:1 stones BW"}})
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
	fuzzFiles(f, packtest.Gzip(f, []byte("WB\n")), packtest.Zstd(f, []byte("WB\n")), packtest.Zip(f, zip.Deflate, someMembers...), packtest.Zip(f, zip.Store, someMembers[0]),
		packtest.Tar(f, someMembers[0]), []byte("\xff\xfeW\x00B\x00"))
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
