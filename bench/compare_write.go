package bench

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/bench/internal/gate"
	"github.com/boardmill/boardmill/bench/internal/results"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/terminal"
	"github.com/boardmill/boardmill/internal/texttable"
)

// WriteSamples writes each round's median sample as Go benchmark text, for 'benchstat -col side'.
func (c *Comparison) WriteSamples(w io.Writer) error { return results.Write(w, c.samples) }

// Summary counts the verdicts in one line.
func (c *Comparison) Summary() string { return c.summary(plain) }

func (c *Comparison) summary(s style) string {
	counts := map[string]int{}
	for _, change := range c.rows() {
		counts[change.Verdict]++
		if change.Accepted != "" {
			counts["accepted"]++
		}
	}
	kinds := []string{string(gate.Slower), string(gate.ProbablySlower), verdictMissing}
	for _, metric := range c.Metrics {
		if remark := metric.remark(s); metric.Verdict == string(gate.Worse) && remark != "" {
			kind := "with " + remark
			if counts[kind] == 0 {
				kinds = append(kinds, kind)
			}
			counts[kind]++
		}
	}
	var parts []string
	for _, kind := range append(kinds, string(gate.Faster), string(gate.Same), string(gate.Inconclusive), verdictUnchanged, verdictMended, "added", "accepted") {
		if counts[kind] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[kind], kind))
		}
	}
	return strings.Join(parts, ", ")
}

func (c *Comparison) setting() string {
	setting := fmt.Sprintf("threshold %v%%, %v%% intervals", c.Threshold, c.Confidence)
	if c.Interrupted {
		setting += "; interrupted"
	}
	return setting
}

// WriteText writes a table for each package.
func (c *Comparison) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s against %s; %s\n", c.Head, c.Base, c.setting())
	rows := c.rows()
	for _, pkg := range packagesOf(rows) {
		fmt.Fprintf(out, "\n%s\n", pkg)
		t := changeTable()
		for _, row := range rows {
			if row.Package == pkg {
				c.addRows(t, row, results.Short(row.Name.Name), plain)
			}
		}
		t.WriteText(out)
		for _, changed := range c.ChangedTests {
			if changed.Package == pkg {
				fmt.Fprintf(out, "  %s\n", changed.note(terminal.Printable))
			}
		}
	}
	for _, p := range c.Profiles {
		fmt.Fprintf(out, "\nwhere the time of %s grew, in %s\n", terminal.Printable(results.Short(p.Name.Name)), p.Package)
		p.table(plain).WriteText(out)
		fmt.Fprintf(out, "  go tool pprof -diff_base %s %s\n", terminal.Printable(p.BaseFile), terminal.Printable(p.HeadFile))
	}
	return out.Flush()
}

// WriteMarkdown writes a comment for a pull request: what changed or is open, and the rest folded away.
func (c *Comparison) WriteMarkdown(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "### Benchmarks: %s\n\n%s. Head %s, base %s; %s.\n",
		c.heading(), c.summary(markdown), texttable.Code(c.Head.String()), texttable.Code(c.Base.String()), c.setting())
	for _, warning := range c.Warnings {
		fmt.Fprintf(out, "\n> Warning: %s\n", texttable.Code(warning))
	}
	for _, changed := range c.ChangedTests {
		fmt.Fprintf(out, "\n> In %s, %s.\n", texttable.Code(changed.Package), changed.note(texttable.Code))
	}

	rows := c.rows()
	manyPackages := len(packagesOf(rows)) > 1
	failing := slices.DeleteFunc(slices.Clone(rows), func(c Change) bool { return !c.Fails })
	passing := slices.DeleteFunc(rows, func(c Change) bool { return c.Fails })
	changed := changeTable()
	rest := changeTable()
	folded := 0
	for _, row := range slices.Concat(failing, passing) {
		name := results.Short(row.Name.Name)
		if manyPackages {
			name = row.Package + " " + name
		}
		name = texttable.Code(name)
		unremarkable := c.verdict(row, plain) == string(gate.Same) || row.Verdict == verdictUnchanged
		if unremarkable && !row.Fails && row.Doubt == "" {
			c.addRows(rest, row, name, markdown)
			folded++
		} else {
			c.addRows(changed, row, name, markdown)
		}
	}
	if changed.Len() > 0 {
		fmt.Fprintln(out)
		changed.WriteMarkdown(out)
	}
	for _, p := range c.Profiles {
		fmt.Fprintf(out, "\nWhere the time of %s grew:\n\n", texttable.Code(results.Short(p.Name.Name)))
		p.table(markdown).WriteMarkdown(out)
	}
	if folded > 0 {
		fmt.Fprintf(out, "\n<details><summary>%s the same or unchanged</summary>\n\n", human.Count(folded, "benchmark"))
		rest.WriteMarkdown(out)
		fmt.Fprint(out, "\n</details>\n")
	}
	return out.Flush()
}

// WriteMarkdownError writes a comment for a pull request on the error that ended a comparison.
func WriteMarkdownError(w io.Writer, failure error) error {
	out := bufio.NewWriter(w)
	fmt.Fprint(out, "### Benchmarks: error\n\n")
	for line := range strings.SplitSeq(failure.Error(), "\n") {
		fmt.Fprintf(out, "    %s\n", terminal.Printable(strings.ReplaceAll(line, "\t", "    ")))
	}
	return out.Flush()
}

// heading says in a few words how the gate ended.
func (c *Comparison) heading() string {
	has := func(trait func(Change) bool) bool { return slices.ContainsFunc(c.Benchmarks, trait) }
	worse := func(m MetricChange) bool { return m.Verdict == string(gate.Worse) }
	worsened := func(row Change) bool { return row.isSlower() || slices.ContainsFunc(c.metricsOf(row.Name), worse) }
	switch {
	case c.isVoid:
		return "nothing was compared"
	case has(func(row Change) bool { return row.Fails && worsened(row) }):
		return "regression"
	case c.Regressed: // because something is missing or inconclusive
		return "failed"
	case c.Interrupted:
		return "interrupted"
	case has(func(row Change) bool { return row.Accepted != "" }):
		return "passed, with accepted changes"
	case has(func(row Change) bool { return row.Doubt != "" }):
		return "passed, with open verdicts"
	case has(worsened), len(c.Removed) > 0: // in a way that FailOn does not name
		return "passed"
	}
	return "no regression found"
}

// rows gives added benchmarks a row too.
func (c *Comparison) rows() []Change {
	rows := slices.Clone(c.Benchmarks)
	for _, name := range c.Added {
		rows = append(rows, Change{Name: name, Verdict: "added"})
	}
	return rows
}

func packagesOf(rows []Change) (packages []string) {
	for _, row := range rows {
		if !slices.Contains(packages, row.Package) {
			packages = append(packages, row.Package)
		}
	}
	return packages
}

func changeTable() *texttable.Table {
	return texttable.New(
		texttable.Left("benchmark"), texttable.Right("base"), texttable.Right("head"), texttable.Right("change"),
		texttable.Right("interval"), texttable.Right("B/op"), texttable.Right("allocs/op"), texttable.Left("verdict"),
	)
}

// A style marks up the cells of a table.
type style struct {
	quote  func(string) string // for text that comes from the user's code
	strong string              // stands on both sides of a verdict that fails
}

var (
	plain    = style{quote: func(text string) string { return text }}
	markdown = style{quote: texttable.Code, strong: "**"}
)

// addRows adds a benchmark's row, and one below it for each metric that has no column.
func (c *Comparison) addRows(t *texttable.Table, row Change, name string, s style) {
	verdict := c.verdict(row, s)
	if row.Fails {
		verdict = s.strong + verdict + s.strong
	}
	if row.Rounds == 0 {
		t.Add(name, "", "", "", "", "", "", verdict)
		return
	}
	interval := "?"
	if row.Interval != nil {
		interval = human.Change(row.Interval.Low) + " to " + human.Change(row.Interval.High)
	}
	t.Add(name, human.Nanoseconds(row.Base.Nanoseconds), human.Nanoseconds(row.Head.Nanoseconds), human.Change(row.Percent), interval,
		countCell(row.Base.Bytes, row.Head.Bytes), countCell(row.Base.Allocations, row.Head.Allocations), verdict)
	for _, m := range c.metricsOf(row.Name) {
		if m.Unit == results.Allocations || m.Unit == results.Bytes {
			continue
		}
		change := ""
		if m.Base != 0 {
			change = human.Change(100 * (m.Head - m.Base) / math.Abs(m.Base))
		}
		t.Add("  "+s.quote(m.Unit), human.Digits(m.Base), human.Digits(m.Head), change, "", "", "", m.Verdict)
	}
}

func countCell(base, head float64) string {
	before := human.Fixed(base, 0)
	if after := human.Fixed(max(head, 0), 0); after != before {
		return before + " → " + after
	}
	return before
}

func (c *Comparison) metricsOf(name Name) []MetricChange {
	return slices.DeleteFunc(slices.Clone(c.Metrics), func(m MetricChange) bool { return m.Name != name })
}

// verdict returns that on a row's time, followed by what is to be said of its other metrics.
func (c *Comparison) verdict(row Change, s style) string {
	parts := []string{row.Verdict}
	for _, m := range c.metricsOf(row.Name) {
		if remark := m.remark(s); remark != "" && row.Interval != nil {
			parts = append(parts, remark)
		}
	}
	if row.Verdict == verdictMissing && row.Reason != "" {
		parts = append(parts, "skipped: "+s.quote(row.Reason))
	}
	if row.Accepted != "" {
		parts = append(parts, "accepted by "+s.quote(row.Accepted))
	}
	return strings.Join(parts, ", ")
}

// remark returns what a benchmark's verdict says about the metric, if anything. It is silent on
// MB/s, which only mirrors the time.
func (m MetricChange) remark(s style) string {
	noun := map[string]string{results.Allocations: "allocations", results.Bytes: "bytes"}[m.Unit]
	switch verdict := gate.Verdict(m.Verdict); {
	case noun != "" && verdict == gate.Worse:
		return "more " + noun
	case noun != "" && verdict == gate.Better:
		return "fewer " + noun
	case m.Unit == results.Allocations && verdict == gate.Inconclusive && m.Head > m.Base:
		return "perhaps more " + noun
	case m.Unit != "MB/s" && (verdict == gate.Worse || verdict == gate.Better):
		return m.Verdict + " " + s.quote(m.Unit)
	}
	return ""
}

func (c ChangedTests) note(quote func(string) string) string {
	const mostNamed = 5
	var names []string
	for _, name := range c.Files[:min(len(c.Files), mostNamed)] {
		names = append(names, quote(name))
	}
	if more := len(c.Files) - mostNamed; more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	return "the test files differ between the sides, so the benchmarks may not do the same work: " + strings.Join(names, ", ")
}

func (p Profile) table(s style) *texttable.Table {
	t := texttable.New(texttable.Left("function"), texttable.Right("base"), texttable.Right("head"), texttable.Right("growth"))
	for _, f := range p.Functions {
		t.Add(s.quote(f.Function), human.Nanoseconds(f.Base), human.Nanoseconds(f.Head), "+"+human.Nanoseconds(f.Head-f.Base))
	}
	return t
}
