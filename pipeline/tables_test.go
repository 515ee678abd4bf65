package pipeline_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
)

func keeping(names ...string) pipeline.Input { return pipeline.Input{Keep: names} }

func TestTables(t *testing.T) {
	const a, b = " tictactoe XO..X.O.X", " tictactoe XOXOXOXOX"
	const cellsA, cellsB = "x,o,b,b,x,b,o,b,x", "x,o,x,o,x,o,x,o,x"
	omokCells := strings.Join(strings.Split(fiveCells, ""), ",")
	var omokNames []string
	for i := range 25 {
		omokNames = append(omokNames, fmt.Sprintf("r%dc%d", i/5, i%5))
	}
	var wideHeader string
	for i := range 5000 {
		wideHeader += fmt.Sprintf("k%d,", i)
	}
	checkFiles(t, []fileCase{
		{"a column", "id,board\n7,XO..X.O.X\n,XOXOXOXOX\n", keeping("id"), "1:2" + a + " [7]|2:3" + b + " []"},
		{"semicolons under a title", "sep=;\nMy boards;\n;\nID;Board\n\"a;b\";XO..X.O.X\n", keeping("id"), "1:5" + a + " [a;b]"},
		{"tabs", "board\tnote\nXO..X.O.X\tone, two\n", keeping("note"), "1:2" + a + " [one, two]"},
		{"quotes and a spreadsheet's charset", "board,note\nXO..X.O.X,\"say \"\"caf\xe9\"\"\nagain\"\nXOXOXOXOX,\n", keeping("note"), "1:2" + a + " [say \"café\"\nagain]|2:4" + b + " []"},
		{"another name", "id,state\n1,XO..X.O.X\n2,XOXOXOXOX\n", keeping("id"), "1:2" + a + " [1]|2:3" + b + " [2]"},
		{"no header", "1,XO..X.O.X,yes\n2,XOXOXOXOX,no\n", keeping("3"), "1:1" + a + " [yes]|2:2" + b + " [no]"},
		{"no header, the first damaged", "1,XO..Q.O.X\n2,XOXOXOXOX\n3,XO..X.O.X\n", pipeline.Input{}, "1:1 bad_cell|2:2" + b + "|3:3" + a},
		{"two columns of boards", "before,after\nXO..X.O..,XO..X.O.X\n", pipeline.Input{}, "0:1 no_column"},
		{"the board's name twice", "board,board\nXO..X.O..,XO..X.O.X\n", pipeline.Input{}, "0:1 no_column"},
		{"the same in two structs", "before.board,after.board\nXO..X.O..,XO..X.O.X\n", pipeline.Input{}, "0:1 no_column"},
		{"the same in two objects", `{"id": 1, "before": {"board": "XO..X.O.."}, "after": {"board": "XO..X.O.X"}}`, pipeline.Input{}, "0:1 no_column"},
		{"a hint is no game", "id,hint\n1,h8 i9 j10\n", pipeline.Input{}, "0:1 no_column"},
		{"nor is a long one", "id,pv\n1,h8 i9 j10 g7 f9 k6 h11 i5 e8 l9 g12\n", pipeline.Input{}, "0:1 no_column"},
		{"a hint beside boards", "state,hint\nXO..X.O.X,h8 i9 j10\n", pipeline.Input{}, "1:2" + a},
		{"a hint beside numbered moves", `{"moves": [112, 113], "pv": "h8 i9 j10"}`, pipeline.Input{Puzzle: "gomoku"}, "0:1 no_column"},
		{"a list of games is no game", `{"moves": ["h8 h9 g7", "j10 k3 k4"]}`, pipeline.Input{Column: "moves", Puzzle: "gomoku"}, "1:1 long_board"},
		{"a value like a comment", "note,board\n# 1,XO..X.O.X\n# a comment\n```,XOXOXOXOX\n", keeping("note"), "1:2" + a + " [# 1]|2:4" + b + " [```]"},
		{"one of two chosen", "before,after\nXO..X.O..,XO..X.O.X\n", pipeline.Input{Column: "after"}, "1:2" + a},
		{"a column that is not there", "id,board\n1,XO..X.O.X\n", pipeline.Input{Column: "state"}, "0:1 no_column"},
		{"a table of something else", "name,score\nann,31\nbob,42\n", pipeline.Input{}, "0:1 no_column"},
		{"a header alone", "id,board\n", pipeline.Input{}, ""},
		{"joined tables", "id,board\n1,XO..X.O.X\n\uFEFFid,board\n2,XOXOXOXOX\n", pipeline.Input{}, "1:2" + a + "|2:4" + b},
		{"damaged records", "id,board\n1,XO..X.O.X\n2,\n3,\"XOX\n4,5,XOXOXOXOX\n6,XOXOXOXOX\nTotal: 5 boards\n", pipeline.Input{},
			"1:2" + a + "|2:3 bad_record|3:4 bad_record|4:5 bad_record|5:6" + b + "|6:7 bad_record"},
		{"mostly Spark's quotes", "note,board\na,XO..X.O.X\n" + strings.Repeat(`"say \"hi\" ok",XO..X.O.X`+"\n", 2), pipeline.Input{}, "0:1 bad_record"},
		{"rows in a cell", "id,board\n1,\"2\n1 0\n0 1\"\n2,\"2\n1 1\n1 1\n3,\"1\n0\"\n", pipeline.Input{}, "1:2 bishop 1001|2:5 bad_record|3:8 bishop 0"},
		{"a list in a cell", "board\n\"[['X', 'O', ''], ['', 'X', ' '], ['O', None, 'X']]\"\n", pipeline.Input{}, "1:2" + a},

		{"a column per cell", cellsA + ",positive\n" + cellsB + ",negative\n", keeping("10"), "1:1" + a + " [positive]|2:2" + b + " [negative]"},
		{"with a header that lacks a name", "tl,tm,tr,ml,mr,bl,bm,br,Class\n" + cellsA + ",positive\n", keeping("class"), "1:2" + a + " [positive]"},
		{"with a data frame's index", ",0,1,2,3,4,5,6,7,8\n0," + cellsA + "\n1," + cellsB + "\n", pipeline.Input{}, "1:2" + a + "|2:3" + b},
		{"with empty cells", "a,b,c,d,e,f,g,h,i\nX,O,,,X,,O,,X\n", pipeline.Input{}, "1:2" + a},
		{"the first damaged", "x,o,b,b,?,b,o,b,x,yes\n" + cellsB + ",no\n" + cellsA + ",no\n", pipeline.Input{}, "1:1 bad_cell|2:2" + b + "|3:3" + a},
		{"a cell lost", cellsA + ",yes\n" + cellsB[2:] + ",no\n" + cellsB + ",no\n", pipeline.Input{}, "1:1" + a + "|2:2 bad_record|3:3" + b},
		{"a label like a cell, named", strings.Join(omokNames, ",") + ",winner\n" + omokCells + ",1\n", pipeline.Input{Puzzle: "omok"}, "1:2 omok " + fiveCells},
		{"a label like a cell, not named", omokCells + ",1\n" + omokCells + ",1\n", pipeline.Input{}, "0:1 no_boards"},
		{"the cells chosen", omokCells + ",1\n", pipeline.Input{Puzzle: "omok", Column: "1..25", Keep: []string{"26"}}, "1:1 omok " + fiveCells + " [1]"},
		{"a grid whose rows could be boards", strings.Repeat(omokCells+"\n", 25), pipeline.Input{Puzzle: "omok"}, "0:1 ambiguous_puzzle"},
		{"the same, parted by blank lines", strings.Repeat(strings.Repeat(omokCells+"\n", 25)+"\n", 2), pipeline.Input{Puzzle: "omok"},
			"1:1 omok " + strings.Repeat(fiveCells, 25) + "|2:27 omok " + strings.Repeat(fiveCells, 25)},
		{"cells sorted as text", "c1,c10,c2,c3,c4,c5,c6,c7,c8\nx,x,o,b,b,x,b,o,b\n", pipeline.Input{}, "1:2" + a},
		{"their range", "c1,c10,c2,c3,c4,c5,c6,c7,c8\nx,x,o,b,b,x,b,o,b\n", pipeline.Input{Column: "c1..c10"}, "1:2" + a},
		{"coordinates along the rows", "a1,b1,c1,a2,b2,c2,a3,b3,c3\n" + cellsA + "\n", pipeline.Input{}, "1:2" + a},
		{"only all of the cells", "c0,c1,c2,c3,c4,c5,c6,c7,c8,c9\n" + cellsA + ",x\n", pipeline.Input{}, "0:1 no_column"},
		{"a cell with a label's name", "id,hc,ic,jc,hd,ie,jd,he,no,je,class\n7," + cellsA + ",x\n", pipeline.Input{}, "1:2" + a},
		{"a row that may be an empty board", "a,b,c,d,e,f,g,h,i\nX,O,,,X,,O,,X\n,,,,,,,,\n", pipeline.Input{Puzzle: "tictactoe"}, "1:2" + a + "|2:3 bad_record"},
		{"flags are no board", `{"a":true,"b":false,"c":true,"d":true,"e":false,"f":true,"g":true,"h":true,"i":false}`, pipeline.Input{}, "0:1 no_column"},
		{"points are no boards", "step,point\n0,\"[8, 4]\"\n1,\"[7, 6]\"\n", pipeline.Input{Puzzle: "coin"}, "0:1 no_column"},
		{"a title above a text", "Board\n2 2\n3H\n1H\n", pipeline.Input{Puzzle: "coin"}, "1:2 coin 3H1H"},
		{"a delimiter after each row", "id,board\n1,XO..X.O.X,\n2,XOXOXOXOX,\n", keeping("id"), "1:2" + a + " [1]|2:3" + b + " [2]"},
		{"a path", `{"game": {"id": 7, "board": "XO..X.O.X"}, "score": NaN}`, keeping("game.id"), "1:1" + a + " [7]"},
		{"a path beside a large object", `{"game": {"policy": {"` + strings.ReplaceAll(wideHeader, ",", `":"text","`) + `":0}, "board": "XO..X.O.X"}}`, pipeline.Input{}, "1:1" + a},
		{"a blank as a cell", `{"board": ["XO ", " X ", "O X"]}`, pipeline.Input{Cells: map[string]string{" ": "."}}, "1:1" + a},
		{"the same in CSV, where blanks are kept", "id,board\n 7,XO  X O X\n8 , X       \n", pipeline.Input{Cells: map[string]string{" ": "."}, Keep: []string{"id"}},
			"1:2" + a + " [ 7]|2:3 tictactoe .X....... [8 ]"},
		{"Markdown", "| id | board |\n|---:|:------|\n| 7 | XO..X.O.X |\n", keeping("id"), "1:3" + a + " [7]"},
		{"blanks and R's row names", "id board\n1 7 XO..X.O.X\n2 8 XOXOXOXOX\n", keeping("id"), "1:2" + a + " [7]|2:3" + b + " [8]"},
		{"a header above too many fields", "id moves\ng1 h8 a1 i8 a3 j8 a5 k8 a7 l8\n", pipeline.Input{}, "0:1 bad_record"},
		{"titles that are no header", "Case 1:\n2 1\nH\n4\nCase 2:\n3 2\n4 3\n7 5\n4 8\nCase 3:\n1 2\n4 8\n", pipeline.Input{Puzzle: "coin"}, "1:2 coin H4|2:6 coin 437548|3:11 coin 48"},
		{"a title is no header of two columns", "Club evening\nXO..X.O.X\nXOX,OXOXOX\n", pipeline.Input{Column: "1"}, "1:2" + a + "|2:3 bad_record"},
		{"a data frame's numbered columns", ",0,1\n0,7,XO..X.O.X\n1,8,XOXOXOXOX\n", pipeline.Input{}, "1:2" + a + "|2:3" + b},
		{"a tuple in a cell", "board\n\"(1, -1, 0, 0, 1, 0, -1, 0, 1)\"\n", pipeline.Input{}, "1:2" + a},
		{"a header longer than the head", wideHeader + "board\n" + strings.Repeat("7,", 5000) + "XO..X.O.X\n", keeping("k4999"), "1:2" + a + " [7]"},
		{"a grid is no table", "2" + strings.ReplaceAll(fiveRows, " ", ",")[1:], pipeline.Input{}, "1:1 omok 2" + fiveCells[1:]},

		{"ARFF", "% notes\n@RELATION t\n@attribute 'the id' string\n@attribute board string\n@data\n% more\n'a, \\'b\\'', XO..X.O.X\n?,'XOXOXOXOX'\n", keeping("the id"),
			"1:7" + a + " [a, 'b']|2:8" + b + " []"},

		{"JSON Lines", `{"id": 1, "board": "XO..X.O.X"}` + "\n\n" + `{"board": ["XOX", "OXO", "XOX"], "x": {"a": [1]}, "id": "\u00e9"}`, keeping("id", "x"),
			"1:1" + a + " [1] []|2:3" + b + ` [é] [{"a": [1]}]`},
		{"damaged JSON", `{"board": "XO..X.O.X"}` + "\n" + `{"board": "XO` + "\n{}\n" + `{"board": "XOXOXOXOX"}`, pipeline.Input{}, "1:1" + a + "|2:2 bad_record|3:3 bad_record|4:4" + b},
		{"rows of numbers", `{"board": [[1, 0], [0, 1.0]]}` + "\n" + `{"board": [[1, 10], [0, 1]]}`, pipeline.Input{Puzzle: "bishop"}, "1:1 bishop 1001|2:2 bad_cell"},
		{"a key per cell", `{"a":"x","b":"o","c":"b","d":"b","e":"x","f":"b","g":"o","h":"b","i":"x","class":true}`, keeping("class"), "1:1" + a + " [true]"},
		{"bare arrays", "[[3,9],[\"H\",1]]\n[[1,1,1]]\n", pipeline.Input{Puzzle: "coin"}, "1:1 coin 39H1|2:2 coin 111"},
		{"a list of boards", `["XO..X.O.X", "XOXOXOXOX"]`, pipeline.Input{}, "1:1" + a + "|2:1" + b},
		{"a list of boards of any length", `["BW.BW", "WWBB"]`, pipeline.Input{}, "1:1 stones BW.BW|2:1 stones WWBB"},
		{"a list of rows", `["...", "...", "X.."]`, pipeline.Input{}, "1:1 tictactoe ......X.."},
		{"one list of lists", "[[3,9],[1,1]]", pipeline.Input{Puzzle: "coin"}, "1:1 coin 3911"},
		{"a row of a list is no size line", `{"board": [[1, 2], [3, 4]]}`, pipeline.Input{Puzzle: "coin"}, "1:1 coin 1234"},
		{"corners are no board", `{"bbox": [[1, 2], [3, 4]]}`, pipeline.Input{}, "0:1 no_column"},
		{"nor is a mask", `{"mask": [` + strings.Repeat("[0,1,1,0,0],", 4) + `[0,0,0,0,0]]}`, pipeline.Input{}, "0:1 no_column"},
		{"records in an object", `{"version": 1, "data": [{"id": 7, "board": "XO..X.O.X"}, {"id": 8, "board": "XOXOXOXOX"}], "count": 2}`, keeping("id"),
			"1:1" + a + " [7]|2:1" + b + " [8]"},
		{"one JSON array", "[\n  {\n    \"board\": \"XO..X.O.X\"\n  },\n  {\"board\": \"XOXOXOXOX\"}\n]\n", pipeline.Input{}, "1:2" + a + "|2:5" + b},
	})
}

func TestParquetInput(t *testing.T) {
	type row struct {
		ID    *int64    `parquet:"id,optional"`
		Price int64     `parquet:"price,decimal(2:10)"`
		Day   int32     `parquet:"day,date"`
		Board [][]int32 `parquet:"board,list"`
	}
	var file bytes.Buffer
	rows := []row{{new(int64(-7)), -150, 1, [][]int32{{1, 0}, {0, 1}}}, {nil, 0, 0, nil}, {nil, 5, 365, [][]int32{{1, 1}, {1, 1}}}}
	must(t, parquet.Write(&file, rows, parquet.MaxRowsPerRowGroup(2)))
	checkFiles(t, []fileCase{
		{"lists", file.String(), pipeline.Input{Puzzle: "bishop", Keep: []string{"id", "price", "day"}}, "1:1 bishop 1001 [-7] [-1.50] [1970-01-02]|2:2 short_board|3:3 bishop 1111 [] [0.05] [1971-01-01]"},
		{"cut off", file.String()[:file.Len()-9], pipeline.Input{}, "0:1 damaged_file"},
	})
}

func TestOutputWithBoardsReadsBackIn(t *testing.T) {
	boardsOf := func(lines []string) []string {
		for i := range lines {
			_, lines[i], _ = strings.Cut(lines[i], " ")
		}
		return lines
	}
	for _, p := range all.Puzzles() {
		if _, hasFields := p.Format.NewReader(solver.Source{}).(solver.RecordParser); hasFields {
			continue // its boards take in the other columns: see TestGamesInTables
		}
		for _, n := range []int{1, 60} {
			dir := t.TempDir()
			text := filepath.Join(dir, "boards.txt")
			must(t, os.WriteFile(text, puzzletest.Text(p, puzzletest.Generate(&p.Kinds[0], 5, 0, n)), 0o666))
			want, _ := outcome(t, dir, pipeline.Input{Paths: []string{text}})
			want = boardsOf(want)
			for _, name := range []string{"out.parquet", "out.csv", "out.jsonl", "folder"} {
				job := pipeline.Job{Input: pipeline.Input{Puzzles: all.Puzzles(), Paths: []string{text}}, Output: filepath.Join(dir, name), WithBoard: true}
				_, err := pipeline.Run(t.Context(), job)
				must(t, err)
				got, _ := outcome(t, dir, pipeline.Input{Paths: []string{job.Output}})
				got = slices.DeleteFunc(got, func(line string) bool { return strings.HasPrefix(line, "skipped folder/_") })
				if diff := cmp.Diff(want, boardsOf(got)); diff != "" {
					t.Errorf("%d of %s as %s: %.500s", n, p.Name, name, diff)
				}
			}
		}
	}
}

// solveText returns the output of a run on a text, in a table's format or as the judge's answers.
func solveText(t *testing.T, text, format string, in pipeline.Input) string {
	t.Helper()
	var out strings.Builder
	in.Puzzles, in.Stdin = all.Puzzles(), strings.NewReader(text)
	_, err := pipeline.Run(t.Context(), pipeline.Job{Input: in, Stdout: &out, Format: format})
	must(t, err)
	return out.String()
}

func TestGamesInTables(t *testing.T) {
	const five, six = "h5 a15 i5 a13 j5 a11 k5 a9 l5", "e5 a15 f5 a13 g5 a11 i5 a9 j5 a7 h5"
	for _, c := range []struct {
		name, text string
		in         pipeline.Input
		want       string
	}{
		{"an id like a move", "id,moves\ng1," + five + "\n", pipeline.Input{}, "black"},
		{"an opening beside the games", "opening,moves\nh8 h9 h10,h8 i9 g7\nh8 h9 h10," + five + "\n", pipeline.Input{}, "none black"},
		{"unfinished games by their name", "id,game\n1,h8 i9 g7\n", pipeline.Input{}, "none"},
		{"commas between moves make no header", strings.ReplaceAll(five+"\nb2 "+five+"\n", " ", ","), pipeline.Input{}, "black white"},
		{"numbered names above moves", "m1,m2,m3,m4,m5,m6,m7,m8,m9\n" + strings.ReplaceAll(five, " ", ",") + "\n", pipeline.Input{Column: "m1..m9"}, "black"},
		{"a list of turns", `{"moves": ["h5 a15", "i5 a13", "j5 a11", "k5 a9", "l5"]}`, pipeline.Input{}, "black"},
		{"a list of lists of moves", `[["h8", "i9", "j10"], ["` + strings.ReplaceAll(five, " ", `", "`) + `"]]`, pipeline.Input{}, "none black"},
		{"the number of a tournament's board", "board,moves\n1," + five + "\n", pipeline.Input{}, "black"},
		{"each row's rule", "rule,moves\nrenju," + six + "\nfreestyle," + six + "\n", pipeline.Input{}, "white black"},
		{"a size beside a path", `{"game": {"size": 19, "moves": "o5 h15 p5 h13 q5 h11 r5 h9 s5"}}`, pipeline.Input{Column: "game.moves"}, "black"},
		{"a path through a list", `{"moves": [{"at": "` + strings.ReplaceAll(five, " ", `"}, {"at": "`) + `"}]}`, pipeline.Input{Column: "moves.at"}, "black"},
		{"the same with a stated puzzle", `{"steps": [{"at": "` + strings.ReplaceAll(five, " ", `"}, {"at": "`) + `"}]}`, pipeline.Input{Puzzle: "gomoku", Column: "steps.at"}, "black"},
		{"games in an object", `{"games": [{"play": "` + five + `"}, {"play": "a1 ` + five + `"}]}`, pipeline.Input{}, "black white"},
		{"a path to them", `{"games": [{"play": "` + five + `"}, {"play": "a1 ` + five + `"}]}`, pipeline.Input{Column: "games.play"}, "black white"},
		{"numbers", `{"moves": [[7,10],[0,0],[8,10],[0,2],[9,10],[0,4],[10,10],[0,6],[11,10]]}`, pipeline.Input{Options: solver.Options{"moves": "xy0"}}, "black"},
	} {
		if got := strings.Join(strings.Fields(solveText(t, c.text, "", c.in)), " "); got != c.want {
			t.Errorf("%s: %q; want %q", c.name, got, c.want)
		}
	}

	result := solveText(t, "rule,black_player,white_player,winner,moves\nrenju,Ann,Bo,white,"+six+"\nfreestyle,Bo,Cy,white,"+five+"\n", "csv", pipeline.Input{})
	if again := solveText(t, result, "csv", pipeline.Input{}); again != result || !strings.Contains(result, "Ann,Bo") {
		t.Errorf("the result\n%s\nreads back as\n%s", result, again)
	}
}

// TestRefusedTablesNameFlagsThatWork checks the advice for tables that have several readings, or only weak ones.
func TestRefusedTablesNameFlagsThatWork(t *testing.T) {
	for text, want := range map[string]string{
		"{\"moves\": [\n{\"row\": 7,\n\"col\": 7},\n{\"row\": 0,\n\"col\": 1}\n]}": "--moves rc0",
		`{"train": [{"board": "XO..X.O.."}], "test": [{"board": "XO..X.O.X"}]}`:    "--column test.board",
		"id,hint\n1,h8 i9 j10\n":                                                    "--column hint",
		"before,after\nXO..X.O..,XO..X.O.X\n":                                       "--column before",
		`{"board": [[1,0,1],[0,1,1],[1,1,0]]}`:                                      "-p tictactoe",
		`{"board": ["XO ", " X ", "O X"]}`:                                          "-p tictactoe --cells  =.",
		"x,o,b,b,x,b,o,b,x,x\no,o,b,b,x,b,o,b,x,o\n":                                "--column 1..9",
		`{"board": [[1,0,0,0,1,0,0,0,0],[0,1,0,0,0,0,0,0,0]]}`:                      "--planes 0,1",
		`{"moves": [[7,10],[0,0],[8,10],[0,2],[9,10],[0,4],[10,10],[0,6],[11,10]]}`: "--moves xy0",
	} {
		var advice []string
		in := pipeline.Input{Puzzles: all.Puzzles(), Stdin: strings.NewReader(text)}
		must(t, pipeline.Inspect(t.Context(), in, func(i pipeline.Inspection) error {
			for _, flags := range i.Try {
				advice = append(advice, strings.Join(flags, " "))
			}
			return nil
		}))
		if !slices.ContainsFunc(advice, func(flags string) bool { return strings.HasSuffix(flags, want) }) {
			t.Errorf("%q has the advice %q; want %q among it", text, advice, want)
		}
	}
}

func TestOtherTablesInAFolderAreSkippedInSilence(t *testing.T) {
	files := map[string]string{
		"boards.txt":   "XO..X.O.X\n",
		"state.txt":    strings.Repeat("(0, 1, 0)\t1\t0\t898450\t56\n(1, 0, 0)\t2\t0\t834451\t26\n", 10),
		"package.json": `{"scripts": {"test": "jest"}, "dependencies": {"left": "1.0", "right": "2.0"}}`,
		"empty.json":   `{"scripts": {}, "dependencies": {"left": "1.0"}}`,
		"seats.csv":    "name,seats\nAnn,a1 b2\nBo,a1 b2\nCy,none left\n",
	}
	dir := t.TempDir()
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	warn := func(message string) { t.Errorf("the warning %q; want none", message) }
	if _, summary := outcome(t, dir, pipeline.Input{Paths: []string{dir}, OnWarning: warn}); summary.Rejects != 0 || len(summary.Skipped) != len(files)-1 {
		t.Errorf("%+v; want all files but one skipped", summary)
	}
}
