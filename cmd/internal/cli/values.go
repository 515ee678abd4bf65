package cli

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// workerCount is the value of -j.
type workerCount int

func (w *workerCount) String() string { return strconv.Itoa(int(*w)) }
func (*workerCount) Type() string     { return "N" }

func (w *workerCount) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return errors.New("expected a whole number from 1, or 0 for one for each core")
	}
	*w = workerCount(n)
	return nil
}

// byteSize is a flag's value such as 256MB or 1GiB.
type byteSize int64

func (b *byteSize) String() string { return strconv.FormatInt(int64(*b), 10) }
func (*byteSize) Type() string     { return "SIZE" }

func (b *byteSize) Set(text string) error {
	text = strings.TrimSuffix(strings.ToLower(text), "b")
	step := 1000.0
	if trimmed, binary := strings.CutSuffix(text, "i"); binary {
		text = trimmed
		step = 1024
	}
	unit := 1.0
	if text != "" {
		if power := strings.IndexByte("kmgt", text[len(text)-1]) + 1; power > 0 {
			text = text[:len(text)-1]
			unit = math.Pow(step, float64(power))
		}
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if size := n * unit; err != nil || !(size >= 1 && size < math.MaxInt64/2) {
		return errors.New("expected a size such as 500KB, 256MB or 1GiB")
	}
	*b = byteSize(n * unit)
	return nil
}

// shard is the value of --shard.
type shard pipeline.Shard

func (*shard) Type() string { return "I/N" }

func (s *shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return strconv.Itoa(s.Index) + "/" + strconv.Itoa(s.Count)
}

func (s *shard) Set(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	if indexErr != nil || countErr != nil || index < 0 || index >= count {
		return errors.New("expected I/N with I from 0 to N-1, such as 0/4")
	}
	*s = shard{Index: index, Count: count}
	return nil
}

// An onOff is the value of an option that is a switch: solver.On, or empty.
type onOff string

func (o *onOff) String() string { return string(*o) }
func (o *onOff) Type() string   { return "bool" }

func (o *onOff) Set(text string) error {
	on, err := strconv.ParseBool(text)
	if *o = ""; on {
		*o = solver.On
	}
	return err
}
