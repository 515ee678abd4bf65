package datasets

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Split is a named part of a data set.
type Split struct {
	Name string `json:"name"`
	// Weight is its share of the boards, relative to the other splits' weights.
	Weight float64 `json:"weight"`
}

// DefaultSplits is what a data set has unless others are asked for, as [ParseSplits] reads it.
const DefaultSplits = "train=80,validation=10,test=10"

// maxSplits bounds memory, since every split of every puzzle holds a row group.
const maxSplits = 32

// ParseSplits reads splits written as "train=80,validation=10,test=10".
func ParseSplits(text string) ([]Split, error) {
	var splits []Split
	for part := range strings.SplitSeq(text, ",") {
		name, number, _ := strings.Cut(part, "=")
		weight, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(number), "%"), 64)
		if err != nil {
			return nil, fmt.Errorf("the split %q; expected a name and a share, such as train=80", part)
		}
		splits = append(splits, Split{strings.TrimSpace(name), weight})
	}
	return splits, checkSplits(splits)
}

// checkSplits refuses the names that Hugging Face refuses, and names that differ only in case,
// which some file systems cannot tell apart.
func checkSplits(splits []Split) error {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if len(splits) > maxSplits {
		return fmt.Errorf("%d splits; expected at most %d", len(splits), maxSplits)
	}
	for i, s := range splits {
		switch {
		case strings.IndexAny(s.Name, letters) != 0 || strings.Trim(s.Name, letters+"0123456789_") != "":
			return fmt.Errorf("the split name %q; expected a letter and then letters, digits or underscores", s.Name)
		case strings.EqualFold(s.Name, "all"):
			return errors.New(`the split name "all", which Hugging Face reserves; expected another`)
		case slices.ContainsFunc(splits[:i], func(other Split) bool { return strings.EqualFold(other.Name, s.Name) }):
			return fmt.Errorf("the split %s twice; expected each once", s.Name)
		case math.IsNaN(s.Weight) || s.Weight < 0 || s.Weight > math.MaxInt64:
			return fmt.Errorf("the share %v for %s; expected 0 or more", s.Weight, s.Name)
		}
	}
	if totalWeight(splits) == 0 {
		return errors.New("no split with a share; expected at least one")
	}
	return nil
}

func totalWeight(splits []Split) (total float64) {
	for _, s := range splits {
		total += s.Weight
	}
	return total
}
