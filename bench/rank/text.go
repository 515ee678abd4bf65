package rank

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/bench/internal/gate"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/terminal"
	"github.com/boardmill/boardmill/internal/texttable"
)

// A sheet is a table for people. Its first row holds the titles, and its first columns hold words and not numbers.
type sheet struct {
	words int
	rows  [][]string
}

// A quoter makes a user's text safe in one format.
type quoter func(string) string

// WriteText writes the result for a terminal.
func (r *Result) WriteText(w io.Writer) error {
	return r.write(w, terminal.Printable, "", (*texttable.Table).WriteText)
}

// WriteMarkdown writes the result in GitHub's Markdown.
func (r *Result) WriteMarkdown(w io.Writer) error {
	return r.write(w, texttable.Code, "- ", (*texttable.Table).WriteMarkdown)
}

func (r *Result) write(w io.Writer, quote quoter, bullet string, writeTable func(*texttable.Table, io.Writer)) error {
	var blocks []string
	for _, ranking := range r.Rankings {
		var notes strings.Builder
		for _, note := range ranking.notes(quote) {
			notes.WriteString(bullet + note + "\n")
		}
		blocks = append(blocks, ranking.Puzzle.Name+": "+ranking.lead()+"\n", ranking.standings(quote).text(writeTable), notes.String(),
			ranking.bySize(quote).text(writeTable), ranking.slowest(quote).text(writeTable))
	}
	out := bufio.NewWriter(w)
	fmt.Fprint(out, strings.Join(filter(blocks, func(block string) bool { return block != "" }), "\n"))
	return out.Flush()
}

// text returns nothing for a sheet that has only titles.
func (g sheet) text(write func(*texttable.Table, io.Writer)) string {
	if len(g.rows) < 2 {
		return ""
	}
	var columns []texttable.Column
	for i, title := range g.rows[0] {
		if i < g.words {
			columns = append(columns, texttable.Left(title))
		} else {
			columns = append(columns, texttable.Right(title))
		}
	}
	table := texttable.New(columns...)
	for _, row := range g.rows[1:] {
		table.Add(row...)
	}
	var text strings.Builder
	write(table, &text)
	return text.String()
}

// lead says which boards were used.
func (r *Ranking) lead() string {
	s := r.sample
	text := human.Count(s.seen, "board")
	switch {
	case s.seen == 0:
		text = fmt.Sprintf("%s (seed %d)", human.Count(r.checked, "generated board"), s.seed)
	case s.cut:
		text = fmt.Sprintf("a sample of %s (seed %d) of the first %s (no time for more)", human.Number(r.checked), s.seed, text)
	case int64(r.checked) < s.seen:
		text = fmt.Sprintf("a sample of %s (seed %d) of %s", human.Number(r.checked), s.seed, text)
	}
	if r.Rounds == 0 {
		return text
	}
	if len(r.timed) < r.checked {
		return fmt.Sprintf("%s; %s of them timed in %d rounds", text, human.Number(len(r.timed)), r.Rounds)
	}
	return fmt.Sprintf("%s, timed in %d rounds", text, r.Rounds)
}

func (r *Ranking) standings(quote quoter) sheet {
	g := sheet{2, [][]string{{"rank", "solver", "boards", "solving", "with reading", "ratio", "99% interval", "allocs"}}}
	for _, s := range r.contenders() {
		interval, allocations := "", ""
		if s != r.Standings[0] {
			interval = human.Digits(s.Ratio.Low) + " to " + human.Digits(s.Ratio.High)
		}
		if !s.isProgram() {
			allocations = strings.TrimSuffix(human.Fixed(s.Allocations, 1), ".0")
		}
		g.rows = append(g.rows, []string{
			strconv.Itoa(s.Rank), quote(s.Solver), human.Number(len(s.boards)), s.Solve.asTime(), s.Total.asTime(),
			human.Digits(s.Ratio.Value) + "×", interval, allocations,
		})
	}
	return g
}

func (e Estimate) asTime() string {
	if e.Value == 0 {
		return ""
	}
	return fmt.Sprintf("%s ±%.0f%%", human.Nanoseconds(e.Value), math.Ceil(100*(e.High/e.Value-1)))
}

// notes says in sentences what the tables cannot.
func (r *Ranking) notes(quote quoter) (notes []string) {
	add := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if r.checked < len(r.sample.boards) {
		add("There was time to check only %s of %s; a solver may be wrong on the others. A larger budget checks more.",
			human.Number(r.checked), human.Count(len(r.sample.boards), "board"))
	}
	if r.Rounds > 0 && r.Rounds < gate.FewestRounds {
		add("So few rounds give wide intervals; a larger budget narrows them.")
	}
	if r.basis == total {
		add("Ranks go by the time with reading, which for a program includes its start-up.")
	}
	if ranked := r.contenders(); len(slices.CompactFunc(ranked, func(a, b *Standing) bool { return a.Rank == b.Rank })) < len(ranked) {
		add("Solvers share a rank unless one is surely %d%% slower than another.", threshold)
	}
	for _, s := range r.Standings {
		name := quote(s.Solver)
		if s.flaw != "" {
			add("%s is marked as flawed: %s.", name, s.flaw)
		}
		switch {
		case s.Failure != nil:
			add("%s fails on %s: %s", name, quote(s.Failure.Place), quote(s.Failure.What))
			continue
		case s.Rank == 0:
			add("%s is not ranked: the boards that were timed are too large for it.", name)
			continue
		case len(s.boards) < len(r.pacer.boards):
			add("%s takes only the smallest %s, and is compared with %s on those.", name, human.Count(len(s.boards), "board"), quote(r.pacer.Solver))
		case s.isProgram():
			share := s.StartUp.Value * float64(len(inputsOf(r.Puzzle, s.boards))) / (s.Total.Value * float64(len(s.boards)))
			add("%s starts in %s, which is about %.0f%% of its time.", name, s.StartUp.asTime(), 100*min(share, 1))
		}
		for _, other := range r.contenders() {
			if cells, ok := s.overtakes(other); ok {
				add("%s overtakes %s at about %s.", name, quote(other.Solver), human.Count(int(math.Round(cells)), "cell"))
			}
		}
	}
	return notes
}

// bySize is empty unless sizes vary.
func (r *Ranking) bySize(quote quoter) sheet {
	if r.Rounds == 0 || len(r.pacer.classes()) < 2 {
		return sheet{}
	}
	titles, exponents := []string{"cells", "boards"}, []string{"exponent", ""}
	for _, s := range r.contenders() {
		titles, exponents = append(titles, quote(s.Solver)), append(exponents, "")
		if s.Exponent != nil {
			exponents[len(exponents)-1] = human.Fixed(*s.Exponent, 2)
		}
	}
	g := sheet{1, [][]string{titles}}
	for i, c := range r.pacer.classes() {
		row := []string{human.Number(c.least), human.Number(c.boards)}
		if c.most > c.least {
			row[0] += " to " + human.Number(c.most)
		}
		for _, s := range r.contenders() {
			row = append(row, "")
			if own := s.classes(); i < len(own) {
				row[len(row)-1] = human.Nanoseconds(own[i].time)
			}
		}
		g.rows = append(g.rows, row)
	}
	if strings.Join(exponents[1:], "") != "" {
		g.rows = append(g.rows, exponents)
	}
	return g
}

func (r *Ranking) slowest(quote quoter) sheet {
	g := sheet{2, [][]string{{"solver", "slowest boards"}}}
	for _, s := range r.contenders() {
		var boards []string
		for _, b := range s.slowest() {
			boards = append(boards, fmt.Sprintf("%s (%s)", quote(b.place()), human.Nanoseconds(s.timeOn(b))))
		}
		g.rows = append(g.rows, []string{quote(s.Solver), strings.Join(boards, ", ")})
	}
	return g
}
