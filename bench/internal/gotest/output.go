package gotest

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/perf/benchfmt"
)

// resultLine also finds a result after text that the benchmark left without a newline.
var resultLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`Benchmark\S* *\t *\d+\t.*`) })

// output picks the results out of what a test binary prints, and keeps some of the rest for errors.
type output struct {
	onResult func()
	results  []*benchfmt.Result
	// omitted holds the benchmarks that skipped themselves or failed, by the names printed.
	omitted []Omission
	// current is the benchmark that has started and not ended, and said the last thing that it printed.
	current, said string
	// better holds "higher" or "lower" for each unit that a line such as "Unit hit-ratio better=higher" describes.
	better map[string]string

	pending []byte
	config  [][2]string
	reader  benchfmt.Reader
	other   []string

	sinceTrouble int // lines since the first sign of a failure or a crash
}

func (o *output) hasFailure() bool {
	return slices.ContainsFunc(o.omitted, func(omission Omission) bool { return omission.Failed })
}

func (o *output) Write(p []byte) (int, error) {
	const longestLine = 16 << 10
	o.pending = append(o.pending, p...)
	for {
		line, rest, whole := bytes.Cut(o.pending, []byte("\n"))
		if !whole {
			o.pending = line[max(0, len(line)-longestLine):]
			return len(p), nil
		}
		o.pending = rest
		o.parseLine(string(line[max(0, len(line)-longestLine):]))
	}
}

func (o *output) parseLine(line string) {
	if text := resultLine().FindString(line); text != "" {
		o.reader.Reset(strings.NewReader(text), "")
		o.reader.Scan()
		if r, ok := o.reader.Result().(*benchfmt.Result); ok {
			o.results, o.current = append(o.results, o.withConfig(r)), ""
			o.onResult()
			return
		}
	}
	if strings.HasPrefix(line, "Unit ") {
		o.parseUnit(line)
		return
	}
	if onlyName := strings.HasPrefix(line, "Benchmark") && !strings.Contains(line, " "); onlyName {
		o.current, o.said = line, ""
		return
	}
	switch key, value, _ := strings.Cut(line, ": "); {
	case key == "goos", key == "goarch", key == "pkg", key == "cpu":
		o.config = append(o.config, [2]string{key, strings.TrimSpace(value)})
		return
	case (key == "--- FAIL" || key == "--- SKIP") && strings.HasPrefix(value, "Benchmark"):
		o.omitted = append(o.omitted, Omission{Name: value, Failed: key == "--- FAIL", Reason: o.said})
		o.current = ""
	case !isCrash(o.said) && strings.TrimSpace(line) != "":
		o.said = strings.TrimSpace(line)
	}
	o.remember(line)
}

func (o *output) parseUnit(line string) {
	fields := strings.Fields(line)
	for _, field := range fields[min(2, len(fields)):] {
		if direction, ok := strings.CutPrefix(field, "better="); ok {
			if o.better == nil {
				o.better = map[string]string{}
			}
			o.better[fields[1]] = direction
		}
	}
}

// remember keeps the last lines, or those up to a little after the first sign of trouble: the cause
// of a crash comes before hundreds of lines of stacks.
func (o *output) remember(line string) {
	const linesKept, linesAfterTrouble = 40, 20
	if o.sinceTrouble > 0 || o.hasFailure() || isCrash(line) {
		o.sinceTrouble++
	}
	if o.sinceTrouble <= linesAfterTrouble {
		o.other = append(o.other[max(0, len(o.other)+1-linesKept):], line)
	}
}

func isCrash(line string) bool {
	return strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")
}

func (o *output) withConfig(r *benchfmt.Result) *benchfmt.Result {
	r = r.Clone()
	for _, pair := range o.config {
		Configure(r, pair[0], pair[1])
	}
	return r
}

// Configure sets a "key: value" line that is written before the result.
func Configure(r *benchfmt.Result, key, value string) {
	r.SetConfig(key, value)
	if at, ok := r.ConfigIndex(key); ok {
		r.Config[at].File = true
	}
}

// tail returns the remembered lines, for an error message.
func (o *output) tail() string {
	return strings.TrimRight(strings.Join(append(o.other, string(o.pending)), "\n"), "\n")
}
