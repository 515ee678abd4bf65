package results

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFamilies(t *testing.T) {
	names := []string{"A/variant=x/n=1", "A/variant=x/n=2", "A/variant=y/n=1", "Sort/quick", "Sort/heap", "B", "C", "D/n=1", "D/n=2"}
	want := []Family{
		{"A/n=1", []string{"x", "y"}, []int{0, 2}},
		{"A/variant=x/n=2", []string{""}, []int{1}},
		{"Sort", []string{"quick", "heap"}, []int{3, 4}},
		{"B", []string{""}, []int{5}},
		{"C", []string{""}, []int{6}},
		{"D/n=1", []string{""}, []int{7}},
		{"D/n=2", []string{""}, []int{8}},
	}
	if diff := cmp.Diff(want, Families(names, "variant", false)); diff != "" {
		t.Error(diff)
	}
	var cases []string
	for i := range mostPlainVariants + 1 {
		cases = append(cases, fmt.Sprint("Table/case", i))
	}
	if got := Families(cases, "variant", false); len(got) != len(cases) {
		t.Errorf("a table of cases became %v", got)
	}
}

func TestSizesAreNoVariants(t *testing.T) {
	for _, pair := range [][2]string{{"100B", "4KB"}, {"10", "1000"}, {"1e3", "1MiB"}, {"9x9", "19x19"}, {"size-8", "size-64"}, {"1_key", "5_keys"}} {
		if got := Families([]string{"A/" + pair[0], "A/" + pair[1]}, "variant", false); len(got) != 2 {
			t.Errorf("%q became %v", pair, got)
		}
	}
	for _, pair := range [][2]string{{"sha256", "sha512"}, {"v1", "v2"}, {"2way", "3way"}} {
		if got := Families([]string{"A/" + pair[0], "A/" + pair[1]}, "variant", false); len(got) != 1 {
			t.Errorf("%q became %v", pair, got)
		}
	}
}

func TestLabels(t *testing.T) {
	if diff := cmp.Diff(map[string]string{"n": "10", "op": "a=b"}, Labels("BenchmarkX/n=10/plain/op=a=b-16")); diff != "" {
		t.Error(diff)
	}
}
