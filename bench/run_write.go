package bench

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardmill/boardmill/bench/internal/gate"
	"github.com/boardmill/boardmill/bench/internal/results"
	"github.com/boardmill/boardmill/bench/internal/stats"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/texttable"
)

// A measurement is one benchmark of a Run. Its JSON form is that of 'bench run --format json'.
type measurement struct {
	Name
	Cost
	Family  string `json:"family"`
	Variant string `json:"variant,omitempty"`
	// Ratio is the time as a multiple of the family's fastest. Its interval is nil for that one, and with too few rounds.
	Ratio    float64   `json:"ratio"`
	Interval *Interval `json:"ratio_interval"`

	margin    float64 // of the time, as a share; +Inf with too few rounds
	megabytes float64
}

// measurements returns those of a family, the fastest first.
func (f *family) measurements() (all []measurement) {
	times := make([][]float64, len(f.samples))
	for variant, samples := range f.samples {
		times[variant] = results.Values(samples, results.Time)
	}
	for place, standing := range stats.Rank(times) {
		centre := func(unit string) stats.Estimate {
			return stats.TrimmedMean(results.Values(f.samples[standing.Variant], unit))
		}
		_, longest := centre(results.Time).Interval(gate.Risk)
		m := measurement{
			Name: nameOf(f.Group.Members[standing.Variant]), Family: f.Name, Variant: f.Variants[standing.Variant],
			Cost:  Cost{Nanoseconds: standing.Time, Allocations: centre(results.Allocations).Centre, Bytes: centre(results.Bytes).Centre},
			Ratio: math.Exp(standing.LogRatio.Centre), margin: longest/centre(results.Time).Centre - 1, megabytes: centre("MB/s").Centre,
		}
		if low, high := standing.LogRatio.Interval(gate.Risk); place > 0 && !math.IsInf(high, 0) {
			m.Interval = &Interval{Low: math.Exp(low), High: math.Exp(high)}
		}
		all = append(all, m)
	}
	return all
}

// WriteSamples writes each round's sample as Go benchmark text.
func (r *Results) WriteSamples(w io.Writer) error {
	var all []*benchfmt.Result
	for _, f := range r.families {
		all = append(all, slices.Concat(f.samples...)...)
	}
	return results.Write(w, all)
}

// WriteJSON writes an object a line, one for each benchmark.
func (r *Results) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	for _, f := range r.families {
		for _, m := range f.measurements() {
			if err := encoder.Encode(m); err != nil {
				return err
			}
		}
	}
	return nil
}

// WriteText writes a table for each package, with each variant's time as a multiple of the fastest.
func (r *Results) WriteText(w io.Writer) error {
	return r.writeTables(w, plain, "%s\n", (*texttable.Table).WriteText)
}

// WriteMarkdown is WriteText in Markdown.
func (r *Results) WriteMarkdown(w io.Writer) error {
	return r.writeTables(w, markdown, "### %s\n\n", (*texttable.Table).WriteMarkdown)
}

func (r *Results) writeTables(w io.Writer, s style, heading string, write func(*texttable.Table, io.Writer)) error {
	out := bufio.NewWriter(w)
	for rest := r.families; len(rest) > 0; {
		if len(rest) < len(r.families) {
			fmt.Fprintln(out)
		}
		pkg := rest[0].pkg
		t := texttable.New(
			texttable.Left("benchmark"), texttable.Right("time/op"), texttable.Right("±"), texttable.Right("ratio"),
			texttable.Right(fmt.Sprintf("%d%% interval", gate.Confidence)), texttable.Right("MB/s"), texttable.Right("allocs/op"),
		)
		for ; len(rest) > 0 && rest[0].pkg == pkg; rest = rest[1:] {
			rest[0].addRows(t, s)
		}
		fmt.Fprintf(out, heading, s.quote(pkg.ImportPath))
		write(t, out)
	}
	return out.Flush()
}

func (f *family) addRows(t *texttable.Table, s style) {
	all := f.measurements()
	if len(all) == 1 {
		t.Add(all[0].cells(s.quote(results.Short(f.Name)), "", "")...)
		return
	}
	t.Add(s.quote(results.Short(f.Name)), "", "", "", "", "", "")
	for place, m := range all {
		interval := ""
		if m.Interval != nil {
			interval = human.Digits(m.Interval.Low) + " to " + human.Digits(m.Interval.High)
		} else if place > 0 {
			interval = "?"
		}
		t.Add(m.cells("  "+s.quote(m.Variant), human.Digits(m.Ratio)+"×", interval)...)
	}
}

func (m measurement) cells(name, ratio, interval string) []string {
	margin, rate := "?", ""
	if !math.IsInf(m.margin, 0) && !math.IsNaN(m.margin) {
		margin = human.Fixed(100*m.margin, 0) + "%"
	}
	if m.megabytes > 0 {
		rate = human.Digits(m.megabytes)
	}
	return []string{name, human.Nanoseconds(m.Nanoseconds), margin, ratio, interval, rate, human.Fixed(m.Allocations, 0)}
}
