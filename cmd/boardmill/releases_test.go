package main

// These tests hold the program to what its releases documented and stored. Each release has a zip file in
// testdata/releases, which it wrote itself and which is never rewritten. To add one:
//
//	go test ./cmd/boardmill -run TestRecordRelease -release /path/to/boardmill -release-name v1.2.0

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/boardmill/boardmill/internal/foldertest"
)

var (
	releaseProgram = flag.String("release", "", "the absolute path of a released boardmill, for TestRecordRelease")
	releaseName    = flag.String("release-name", "", "the name of that release's fixture")
)

// inputTime is the modification time of all inputs of a fixture. A folder's plan stores it, and a checkout would not keep it.
var inputTime = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)

// halfDone holds the jobs that each release has left unfinished. Each has one input that is cut into several pieces.
var halfDone = map[string]string{
	"text":    "in/omok.txt",
	"titled":  "in/titled.txt",
	"counted": "in/stones.txt --with-board",
	"games":   "in/gomoku.txt --rule renju",
	"csv":     "in/coin.csv --keep id",
	"parquet": "in/groups.parquet",
	"folder":  "in/small",
}

// dataSets holds the flags with which each release has built a data set.
var dataSets = map[string]string{"plain": "", "seeded": "--seed 7 --split train=2,test=1", "by-source": "--split-by source"}

var puzzleNames = []string{"omok", "tictactoe", "bishop", "stones", "coin", "gomoku"}

func TestReleasedCommandsAndNamesRemain(t *testing.T) {
	withEachRelease(t, func(t *testing.T, s site) {
		now := s.names()
		for _, name := range s.lines("names.txt") {
			if !slices.Contains(now, name) {
				t.Errorf("%q is gone", name)
			}
		}
	})
}

func TestGenerateGivesTheReleasedBytes(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the program a hundred times")
	}
	withEachRelease(t, func(t *testing.T, s site) {
		for _, line := range s.lines("generate.txt") {
			want, args, _ := strings.Cut(line, " ")
			if s.generated(args) != want {
				t.Errorf("generate %s gives other boards", args)
			}
		}
	})
}

func TestReleasedTablesOpenAndAreWrittenAlike(t *testing.T) {
	withEachRelease(t, func(t *testing.T, s site) {
		for _, puzzle := range puzzleNames {
			s.run(0, "solve in/few/%s.txt -o %[1]s.parquet", puzzle)
			s.sameRows(puzzle+".parquet", "tables/"+puzzle+".parquet")
		}
		for _, table := range s.glob("tables/*") {
			if page := s.run(0, "report %s -o -", table); !strings.Contains(page, strings.Split(filepath.Base(table), ".")[0]) {
				t.Errorf("the page about %s does not name its puzzle", table)
			}
		}
	})
}

func TestAFolderThatAReleaseLeftIsFinished(t *testing.T) {
	withEachRelease(t, func(t *testing.T, s site) {
		for _, out := range s.glob("folders/*/*") {
			job := filepath.Base(filepath.Dir(out))
			if testing.Short() && job != "text" {
				continue
			}
			t.Run(job+" after shard "+filepath.Base(out), func(t *testing.T) {
				s := site{t, s.program, s.dir}
				begun := map[string]time.Time{}
				for _, part := range s.glob(out + "/[a-z]*/*.parquet") {
					begun[part] = s.modified(part)
				}
				exit := 0
				if job == "text" {
					exit = 1 // it has rejects
				}
				s.run(exit, "solve %s --piece-size 2KB -o %s", halfDone[job], out)
				s.run(exit, "solve %s --piece-size 2KB -o fresh/%s", halfDone[job], out)
				s.sameRows(out+"/[a-z]*/*.parquet", "fresh/"+out+"/[a-z]*/*.parquet")
				s.sameRows(out+"/_rejects/*.parquet", "fresh/"+out+"/_rejects/*.parquet", "message", "text")
				if !foldertest.IsComplete(filepath.Join(s.dir, out)) {
					t.Error("the folder is not complete")
				}
				for part, modified := range begun {
					// Releases counted hidden files among a piece's inputs, so such a piece is solved again.
					if job != "folder" && !s.modified(part).Equal(modified) {
						t.Errorf("%s was solved again", part)
					}
				}
				s.run(0, "report %s -o -", out)
			})
		}
	})
}

func TestAReleasedDataSetOpensAndIsRebuiltAlike(t *testing.T) {
	withEachRelease(t, func(t *testing.T, s site) {
		for name, flags := range dataSets {
			parts := "data/" + name + "/[a-z]*/*.parquet"
			free := []string{"question", "witness", "source"} // neither the wording, the choice of a witness nor the start of a path is promised
			names, rows := s.glob(parts), s.rows(parts, free...)
			s.run(0, "report data/%s -o -", name)
			// Without --force, the program has to know the folder as its own.
			s.run(0, "dataset in/few -o data/%s %s", name, flags)
			if diff := cmp.Diff(names, s.glob(parts)) + cmp.Diff(rows, s.rows(parts, free...)); diff != "" {
				t.Errorf("dataset %s: %.2000s", flags, diff)
			}
		}
	})
}

func TestAReleasedHistoryTakesNewRuns(t *testing.T) {
	withEachRelease(t, func(t *testing.T, s site) {
		// The release has recorded days 1 and 2. A run that is given again is not stored twice.
		s.recordDays("history", 2, 3)
		s.recordDays("fresh", 1, 2, 3)
		s.sameRows("history/*.parquet", "fresh/*.parquet", "recorded_at")
		page := s.run(0, "bench report --history history -o -")
		for _, benchmark := range []string{"Day1", "Day2", "Day3"} {
			if !strings.Contains(page, benchmark) {
				t.Errorf("the page lacks the benchmark %s", benchmark)
			}
		}
	})
}

// TestRecordRelease has the program that -release names write its fixture.
func TestRecordRelease(t *testing.T) {
	if *releaseProgram == "" || *releaseName == "" {
		t.Skip("-release and -release-name are not set")
	}
	s := site{t, *releaseProgram, t.TempDir()}
	s.write("names.txt", strings.Join(s.names(), "\n"))
	s.recordGenerate()
	s.writeInputs()
	s.check(os.Mkdir(filepath.Join(s.dir, "tables"), 0o777))
	for _, puzzle := range puzzleNames {
		s.run(0, "solve in/few/%s.txt -o tables/%[1]s.parquet", puzzle)
	}
	s.run(0, "solve in/few/omok.txt -o tables/omok.csv")
	s.run(0, "solve in/few/gomoku.txt -o tables/gomoku.jsonl")
	for job, args := range halfDone {
		for shard := range 2 { // the first third, and the middle one
			s.execute("solve %s --piece-size 2KB -o folders/%s/%d --shard %[3]d/3", args, job, shard)
			if parts, _ := filepath.Glob(fmt.Sprintf("%s/folders/%s/%d/[a-z]*/*.parquet", s.dir, job, shard)); len(parts) == 0 {
				t.Logf("shard %d of %s has no part, and is left out", shard, job)
				s.check(os.RemoveAll(fmt.Sprintf("%s/folders/%s/%d", s.dir, job, shard)))
			}
		}
	}
	for name, flags := range dataSets {
		s.run(0, "dataset in/few -o data/%s %s", name, flags)
	}
	s.recordDays("history", 1, 2)

	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	s.check(archive.AddFS(os.DirFS(s.dir)))
	s.check(archive.Close())
	foldertest.Write(t, "testdata/releases/"+*releaseName+".zip", packed.Bytes())
}

func (s site) writeInputs() {
	for _, puzzle := range puzzleNames {
		s.write("in/few/"+puzzle+".txt", s.run(0, "generate %s -n 12", puzzle))
	}
	s.write("in/few/more.txt", s.run(0, "generate tictactoe -n 12 --seed 2"))
	omok := []byte(s.run(0, "generate omok -n 16"))
	omok[len(omok)/4+bytes.IndexByte(omok[len(omok)/4:], '\n')-1] = '?'
	omok[len(omok)-2] = '?'
	s.write("in/omok.txt", string(omok))
	s.write("in/stones.txt", s.run(0, "generate stones -n 100 --size 100"))
	s.write("in/gomoku.txt", s.run(0, "generate gomoku -n 40 --kind renju"))

	type row struct {
		Board string `parquet:"board"`
	}
	var titled, table strings.Builder
	var groups bytes.Buffer
	writer := parquet.NewGenericWriter[row](&groups, parquet.MaxRowsPerRowGroup(100))
	table.WriteString("id,board\n")
	for i, board := range strings.Fields(s.run(0, "generate tictactoe -n 900"))[:900] { // without the closing word
		_, err := writer.Write([]row{{board}})
		s.check(err)
		if i < 400 {
			fmt.Fprintf(&titled, "Case %d:\n%s\n%s\n%s\n\n", i+1, board[:3], board[3:6], board[6:])
			fmt.Fprintf(&table, "%d,\"2 3\n%d%d1\n2H%d\"\n", i, 1+i%3, 1+i%2, 1+i%5)
		}
	}
	s.check(writer.Close())
	s.write("in/titled.txt", titled.String())
	s.write("in/coin.csv", table.String())
	s.write("in/groups.parquet", groups.String())
	for i := range 6 {
		s.write(fmt.Sprintf("in/small/%d.txt", i), s.run(0, "generate tictactoe -n 150 --seed %d", i))
	}
	s.write("in/small/_SUCCESS", "")
	s.write("in/small/.DS_Store", "")
	s.stampInputs()
}

// recordGenerate notes a digest for each kind of board at two sizes, and for each format.
func (s site) recordGenerate() {
	sizes := map[string]int{"omok": 32, "tictactoe": 3, "bishop": 70, "stones": 3000, "coin": 70, "gomoku": 9}
	var digests strings.Builder
	add := func(format string, args ...any) {
		command := fmt.Sprintf(format, args...)
		fmt.Fprintln(&digests, s.generated(command), command)
	}
	for _, p := range s.list() {
		for _, kind := range p.Kinds {
			add("%s -n 20 --kind %s -o boards.txt", p.Name, kind.Name)
			add("%s -n 20 --kind %s --size %d --seed 5 -o boards.txt", p.Name, kind.Name, sizes[p.Name])
		}
		for _, extension := range []string{"txt", "csv", "jsonl", "parquet"} {
			add("%s -n 1100 -o boards.%s", p.Name, extension)
		}
	}
	s.write("generate.txt", digests.String())
}

// A site is a program and the folder in which it runs. Paths are relative to that, and a failure ends the test.
type site struct {
	t       *testing.T
	program string
	dir     string
}

// withEachRelease runs a test with today's program in a copy of each release's fixture, or with -short of one.
func withEachRelease(t *testing.T, test func(*testing.T, site)) {
	t.Parallel()
	fixtures := site{t: t, dir: "."}.glob("testdata/releases/*.zip")
	if testing.Short() {
		fixtures = fixtures[:1]
	}
	for _, fixture := range fixtures {
		t.Run(strings.TrimSuffix(filepath.Base(fixture), ".zip"), func(t *testing.T) {
			t.Parallel()
			s := site{t, "boardmill", t.TempDir()}
			archive, err := zip.OpenReader(fixture)
			s.check(err)
			defer func() { s.check(archive.Close()) }()
			s.check(os.CopyFS(s.dir, archive))
			s.stampInputs()
			test(t, s)
		})
	}
}

func (s site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s site) stampInputs() {
	s.check(filepath.WalkDir(filepath.Join(s.dir, "in"), func(path string, _ fs.DirEntry, err error) error {
		s.check(err)
		return os.Chtimes(path, inputTime, inputTime)
	}))
}

// execute runs the program with a formatted command line, which is split at its blanks.
func (s site) execute(format string, args ...any) (stdout, stderr string, exit int) {
	var out, messages strings.Builder
	command := exec.CommandContext(s.t.Context(), s.program, strings.Fields(fmt.Sprintf(format, args...))...)
	command.Dir, command.Stdout, command.Stderr = s.dir, &out, &messages
	if err := command.Run(); command.ProcessState == nil {
		s.t.Fatal(err)
	}
	return out.String(), messages.String(), command.ProcessState.ExitCode()
}

// run is execute for a command that must end with that exit code.
func (s site) run(want int, format string, args ...any) string {
	s.t.Helper()
	stdout, stderr, exit := s.execute(format, args...)
	if exit != want {
		s.t.Fatalf("%s: exit code %d, want %d\n%s", fmt.Sprintf(format, args...), exit, want, stderr)
	}
	return stdout
}

func (s site) write(name, content string) {
	foldertest.Write(s.t, filepath.Join(s.dir, name), []byte(content))
}

func (s site) read(name string) string {
	content, err := os.ReadFile(filepath.Join(s.dir, name))
	s.check(err)
	return string(content)
}

func (s site) modified(name string) time.Time {
	info, err := os.Stat(filepath.Join(s.dir, name))
	s.check(err)
	return info.ModTime()
}

func (s site) lines(name string) []string {
	return strings.Split(strings.TrimSuffix(s.read(name), "\n"), "\n")
}

// glob returns the files that match, of which there must be one.
func (s site) glob(pattern string) []string {
	s.t.Helper()
	names, _ := fs.Glob(os.DirFS(s.dir), pattern)
	if len(names) == 0 {
		s.t.Fatalf("no file matches %s", pattern)
	}
	return names
}

// rows returns the schema and the rows of each Parquet file that matches, without the values of the ignored columns.
func (s site) rows(pattern string, ignored ...string) (lines []string) {
	s.t.Helper()
	for _, name := range s.glob(pattern) {
		reader := parquet.NewGenericReader[any](strings.NewReader(s.read(name)))
		if schema := reader.Schema().String(); !slices.Contains(lines, schema) {
			lines = append(lines, schema)
		}
		columns, row := reader.Schema().Columns(), make([]parquet.Row, 1)
		for range reader.NumRows() {
			if n, err := reader.ReadRows(row); n == 0 {
				s.t.Fatalf("%s: %v", name, err)
			}
			values := slices.DeleteFunc(row[0], func(v parquet.Value) bool { return slices.Contains(ignored, columns[v.Column()][0]) })
			lines = append(lines, fmt.Sprint(values))
		}
	}
	return lines
}

func (s site) sameRows(got, want string, ignored ...string) {
	s.t.Helper()
	if diff := cmp.Diff(s.rows(want, ignored...), s.rows(got, ignored...)); diff != "" {
		s.t.Errorf("%s differs from %s: %.2000s", got, want, diff)
	}
}

// generated returns a digest of the file that generate writes, whose name ends the arguments.
// Parquet names the version that wrote it, so there the rows stand for the bytes.
func (s site) generated(args string) string {
	s.run(0, "generate %s", args)
	name := args[strings.LastIndex(args, " ")+1:]
	content := s.read(name)
	if filepath.Ext(name) == ".parquet" {
		content = strings.Join(s.rows(name), "\n")
	}
	s.check(os.Remove(filepath.Join(s.dir, name)))
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(content)))
}

func (s site) recordDays(history string, days ...int) {
	for _, day := range days {
		s.write("run.txt", fmt.Sprintf("goversion: go1.26\npkg: example.com/m\ncpu: Test CPU\n"+
			"BenchmarkSort/variant=quick-2 100 %d ns/op 2 allocs/op\nBenchmarkDay%d-2 100 5 ns/op\n", 1000+day, day))
		s.run(0, "bench record run.txt --history %s --machine ci --revision v%d --revision-time 2024-01-0%[2]d", history, day)
	}
}

// A listedPuzzle is what "boardmill list --json" says of a puzzle.
type listedPuzzle struct {
	Name            string
	Variants, Kinds []struct{ Name string }
	Columns         []struct{ Name, Type string }
}

func (s site) list() (puzzles []listedPuzzle) {
	s.check(json.Unmarshal([]byte(s.run(0, "list --json")), &puzzles))
	return puzzles
}

// names returns all that a script may name, as strings such as "bench run", "solve -o VALUE" and "omok kind played".
func (s site) names() []string {
	names := s.usage("")
	for _, p := range s.list() {
		for _, variant := range p.Variants {
			names = append(names, p.Name+" variant "+variant.Name)
		}
		for _, kind := range p.Kinds {
			names = append(names, p.Name+" kind "+kind.Name)
		}
		for _, column := range p.Columns {
			names = append(names, p.Name+" column "+column.Name+" "+column.Type)
		}
	}
	return names
}

var (
	commandSection = regexp.MustCompile(`(?s)Available Commands:\n(.*?)\n\n`)
	// flagLine matches the short name, the long name, and the start of a value's name.
	flagLine = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \S)?`)
)

// usage returns a command and its flags, and those of the commands below it.
func (s site) usage(command string) []string {
	help := s.run(0, "%s --help", command)
	found := []string{command}
	for _, match := range flagLine.FindAllStringSubmatch(help, -1) {
		value := ""
		if match[3] != "" {
			value = " VALUE"
		}
		found = append(found, command+" "+match[2]+value)
		if match[1] != "" {
			found = append(found, command+" "+match[1]+value)
		}
	}
	for _, section := range commandSection.FindAllStringSubmatch(help, -1) {
		for line := range strings.Lines(section[1]) {
			found = append(found, s.usage(strings.TrimSpace(command+" "+strings.Fields(line)[0]))...)
		}
	}
	return found
}
