package datasets

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
)

type example struct {
	Record   int64   `parquet:"record"`
	ID       string  `parquet:"id"`
	Split    string  `parquet:"split"`
	Board    string  `parquet:"board"`
	Question string  `parquet:"question"`
	Answer   string  `parquet:"answer"`
	Witness  *string `parquet:"witness"`
}

// built builds a data set from text, and returns its rows in input order.
func built(t *testing.T, text string, job Job) (rows []example) {
	t.Helper()
	if job.Puzzles == nil {
		job.Puzzles = all.Puzzles()
	}
	if job.Folder == "" {
		job.Folder = t.TempDir()
	}
	job.Stdin = strings.NewReader(text)
	if _, err := Build(t.Context(), job); err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(job.Folder, "[a-z]*", "*.parquet"))
	for _, path := range paths {
		part, err := parquet.ReadFile[example](path)
		if err != nil {
			t.Fatal(err)
		}
		if len(part) == 0 || slices.ContainsFunc(part, func(e example) bool { return !strings.HasPrefix(filepath.Base(path), e.Split+"-") }) {
			t.Errorf("%s is empty or holds another split", path)
		}
		rows = append(rows, part...)
	}
	slices.SortFunc(rows, func(a, b example) int { return int(a.Record - b.Record) })
	return rows
}

func generatedText(t *testing.T, p *solver.Puzzle, boards int64) string {
	t.Helper()
	var text bytes.Buffer
	if err := Generate(t.Context(), Corpus{Puzzle: p, Boards: boards, Seed: 1}, &text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestRowsAreRightAndStayAsTheCorpusGrows(t *testing.T) {
	for _, p := range all.Puzzles() {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			few := built(t, generatedText(t, p, 100), Job{Input: pipeline.Input{Puzzle: p.Name, Workers: 1}})
			many := built(t, generatedText(t, p, 1500), Job{Input: pipeline.Input{Puzzle: p.Name, Workers: 3}})
			if diff := cmp.Diff(few, many[:len(few)]); diff != "" || len(few) < 50 {
				t.Fatalf("%d rows: %s", len(few), diff)
			}
			counts := map[string]int{}
			for _, e := range many {
				counts[e.Split]++
				var witness []byte
				if e.Witness != nil {
					witness = []byte(*e.Witness)
				}
				if p.Witness != nil {
					if err := p.Witness.Check(e.Board, e.Answer, witness); err != nil {
						t.Fatalf("%+v: %v", e, err)
					}
				}
				if !strings.HasSuffix(e.Question, "\n\n"+e.Board) || strings.HasSuffix(e.Answer, "\n") {
					t.Fatalf("%+v", e)
				}
			}
			if share := 100 * counts["train"] / len(many); share < 74 || share > 86 || len(counts) != 3 {
				t.Errorf("the splits have %v", counts)
			}
		})
	}
}

// Published data sets depend on these ids and splits.
func TestIdsAndSplitsNeverChange(t *testing.T) {
	var got []string
	for _, seed := range []uint64{1, 2} {
		for _, e := range built(t, "XXXOO....\nXO.XO.X..\nXXXOOO...\n.........\n", Job{Seed: seed, Splits: []Split{{"a", 1}, {"b", 1}, {"c", 1}}}) {
			got = append(got, fmt.Sprint(e.Record, " ", e.ID, " ", e.Split))
		}
	}
	want := []string{
		"1 211509af449444cc47cd1eab1ef802b8 b", "3 5bd1302efc1fe6b9803a87e1640007b1 c", "4 1cf513c1e2fb45539456089f263b4c60 b",
		"1 211509af449444cc47cd1eab1ef802b8 b", "3 5bd1302efc1fe6b9803a87e1640007b1 a", "4 1cf513c1e2fb45539456089f263b4c60 b",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if id := fmt.Sprintf("%x", xxh3.HashString128("tictactoe\n3x3:.........").Bytes()); !strings.Contains(got[2], id) {
		t.Errorf("the empty board has %s, want the id %s", got[2], id)
	}
}

// checkGroups fails unless each group lies in one split, and some lie in different ones.
func checkGroups(t *testing.T, rows []example, groupOf func(example) string) {
	t.Helper()
	splits := map[string]string{}
	for _, e := range rows {
		if split, known := splits[groupOf(e)]; known && split != e.Split {
			t.Fatalf("the group %s is in %s and in %s", groupOf(e), split, e.Split)
		}
		splits[groupOf(e)] = e.Split
	}
	if len(splits)*2 > len(rows) || len(slices.Compact(slices.Sorted(maps.Values(splits)))) < 2 {
		t.Errorf("%d rows lie in the groups %v", len(rows), splits)
	}
}

func TestSplitByKeepsGroupsTogether(t *testing.T) {
	text := "match,board\n"
	for i := range 400 {
		text += fmt.Sprintf("m%d,W%sB\n", i%40, strings.Repeat(".", i))
	}
	checkGroups(t, built(t, text, Job{SplitBy: "match"}), func(e example) string { return fmt.Sprint(e.Record % 40) })

	bishop, _ := all.Puzzles().Find("bishop")
	checkGroups(t, built(t, generatedText(t, bishop, 400), Job{SplitBy: "bishops"}), func(e example) string { return e.Answer })
}

func TestGamesOfOneOpeningStayTogether(t *testing.T) {
	var text string
	for i := range 300 {
		if opening, fifth := 1+i%15, 1+i/15; fifth <= 10 {
			text += fmt.Sprintf("h8 i9 g7 a%d c%d\n", opening, fifth)
		} else { // mirrored
			text += fmt.Sprintf("h8 g9 i7 o%d d%d\n", opening, fifth-10)
		}
	}
	checkGroups(t, built(t, text, Job{Input: pipeline.Input{Puzzle: "gomoku"}}), func(e example) string { return fmt.Sprint(e.Record % 15) })
}

func TestFewGroupsLeaveNoSplitEmpty(t *testing.T) {
	text := "match,board\n"
	for i := range 300 {
		text += fmt.Sprintf("m%d,W%sB\n", i%3, strings.Repeat(".", i))
	}
	for seed := range uint64(5) {
		for _, balance := range []bool{false, true} {
			rows := built(t, text, Job{SplitBy: "match", Seed: seed, Balance: balance})
			checkGroups(t, rows, func(e example) string { return fmt.Sprint(e.Record % 3) })
			splits := map[string]bool{}
			for _, e := range rows {
				splits[e.Split] = true
			}
			if len(splits) != 3 || !balance && len(rows) != 300 {
				t.Errorf("seed %d: %d rows in %v", seed, len(rows), splits)
			}
		}
	}
}

func TestBoardsWithDifferentAnswersAreNoDuplicates(t *testing.T) {
	// All end in one position, but an illegal move loses. The last has the answer of the second.
	in := pipeline.Input{Puzzle: "gomoku"}
	rows := built(t, "h8 i9 g7\nh8 i9 g7 h8\nh8 i9 g7 pass h8\nh8 i9 g7 i9\n", Job{Input: in})
	alone := built(t, "h8 i9 g7 h8\n", Job{Input: in})
	if len(rows) != 3 || rows[0].ID != alone[0].ID || len(slices.Compact(slices.Sorted(slices.Values([]string{rows[0].ID, rows[1].ID, rows[2].ID})))) != 3 {
		t.Errorf("the games give %+v", rows)
	}

	// A mirror moves omok's five. It changes the winner only where both have one.
	const empty = "0 0 0 0 0\n0 0 0 0 0\n0 0 0 0 0\n"
	boards := strings.NewReplacer("B", "1 1 1 1 1\n", "W", "2 2 2 2 2\n", "-", "0 0 0 0 0\n", "=", empty).Replace("B=-\n-=B\nB=W\nW=B")
	var answers []string
	for _, e := range built(t, boards, Job{Input: pipeline.Input{Puzzle: "omok"}}) {
		answers = append(answers, e.Answer)
	}
	if diff := cmp.Diff([]string{"1\n1 1", "1\n1 1", "2\n1 1"}, answers); diff != "" {
		t.Error(diff)
	}
}

func TestRejectsHoldNothingPrivate(t *testing.T) {
	const row, object, game = "1,XXXOO....,bo@example.com\n", `{"board":"XXXOO....","email":"bo@example.com"}` + "\n", "(;GM[4]SZ[15];B[hh];W[ii])\n"
	for text, want := range map[string]string{
		"id,board,email\n" + strings.Repeat(row, 5) + "2,bo@example.com,XXXOO....\n":        "",
		"id,board,email\n" + strings.Repeat(row, 5) + "XXXOO....,bo@example.com\n":          "",
		strings.Repeat(object, 5) + `{"board":{"cells":"XXXOO....","by":"bo@example.com"}}`: "",
		strings.Repeat(object, 5) + `{"email":bo@example.com` + "\n":                        "",
		strings.Repeat("XXXOO....\n", 5) + "XXXOO.. bo@example.com\n":                       `"…" in column 1; expected X, O or .`,
		strings.Repeat("XXXOO....\n", 5) + "?XXOO....\n":                                    `"?" in column 1`,
		game + "(;GM[4]SZ[15]US[bo@example.com];B[hh];W[i\n" + game:                         "",
	} {
		folder := t.TempDir()
		built(t, text, Job{Folder: folder})
		rejects := readTable[struct {
			Message string `parquet:"message"`
			Text    string `parquet:"text"`
		}](t, folder, "_rejects")
		if len(rejects) != 1 || rejects[0].Text != "" || strings.Contains(rejects[0].Message, "example") || !strings.HasPrefix(rejects[0].Message, want) {
			t.Errorf("%q has the rejects %q", text, rejects)
		}
	}
}

func TestPuzzleWithoutCapabilities(t *testing.T) {
	p, _ := all.Puzzles().Find("tictactoe")
	p.Capabilities = solver.Capabilities{}
	rows := built(t, "XXXOO....\nXO.XO.X..\nXXXOO....\n", Job{Input: pipeline.Input{Puzzles: solver.Registry{p}}})
	if len(rows) != 2 || rows[0].Witness != nil || !strings.Contains(rows[0].Question, p.Summary) {
		t.Errorf("%+v", rows)
	}
}

func TestAFailedBuildLeavesTheEarlierOne(t *testing.T) {
	folder := t.TempDir()
	built(t, "XXXOO....\n", Job{Folder: folder})
	list := func() []string {
		top, _ := filepath.Glob(filepath.Join(folder, "*"))
		below, _ := filepath.Glob(filepath.Join(folder, "*", "*"))
		return append(top, below...)
	}
	before := list()
	in := pipeline.Input{Puzzles: all.Puzzles(), Puzzle: "tictactoe", Strict: true, Stdin: strings.NewReader("XXXOOO...\nXXX?OO...\n")}
	if _, err := Build(t.Context(), Job{Input: in, Folder: folder, Force: true}); err == nil {
		t.Fatal("a strict build passes a reject")
	}
	if diff := cmp.Diff(before, list()); diff != "" {
		t.Error(diff)
	}
}

func TestAManifestOfFormat1IsRead(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/dataset-1")); err != nil {
		t.Fatal(err)
	}
	if rows := built(t, "1 1\n1\n", Job{Folder: folder, Force: true}); len(rows) != 1 || rows[0].Answer != "1" {
		t.Errorf("the earlier parts are not replaced: %+v", rows)
	}
}

func TestIDSet(t *testing.T) {
	var set idSet
	known := map[xxh3.Uint128]bool{}
	var r solver.Rand
	for range 200_000 {
		id := xxh3.Uint128{}
		if n := r.Below(80_000); n > 10 {
			id = xxh3.HashString128(fmt.Sprint(n))
		}
		if set.add(id) == known[id] {
			t.Fatalf("%x is known: %v", id, known[id])
		}
		known[id] = true
	}
}
