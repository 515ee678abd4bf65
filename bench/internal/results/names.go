package results

import (
	"regexp"
	"strings"
	"sync"
)

// Labels returns the key=value parts of a printed name.
func Labels(name string) map[string]string {
	labels := map[string]string{}
	name, _ = CutProcs(name)
	for part := range strings.SplitSeq(name, "/") {
		if key, value, ok := strings.Cut(part, "="); ok {
			labels[key] = value
		}
	}
	return labels
}

// A Family is the benchmarks that do one job in different ways.
type Family struct {
	Name     string   // the members' name without the part that differs
	Variants []string // that part; "" for a benchmark without siblings
	Members  []int    // indexes into the names given to Families
}

// mostPlainVariants is the most names without the key that form a family. More are likely a table of test cases.
const mostPlainVariants = 8

// Families groups the names that differ only in their key=value part. Names without that key are
// grouped if a few differ only in a last part that is no label and no size, as Sort/quick and Sort/heap do.
// With hasProcs, names may end in a GOMAXPROCS suffix, and a family has only one.
// Families and their members keep the order of names.
func Families(names []string, key string, hasProcs bool) []Family {
	type identity struct {
		name     string
		labelled bool
	}
	type member struct {
		identity
		variant string
	}
	members := make([]member, len(names))
	sizes := map[identity]int{}
	for i, name := range names {
		m := &members[i]
		suffix := ""
		if hasProcs {
			name, suffix = CutProcs(name)
		}
		if m.name, m.variant, m.labelled = splitVariant(name, key); m.name != "" {
			m.name += suffix
		}
		sizes[m.identity]++
	}
	var families []Family
	position := map[identity]int{}
	for i, m := range members {
		if size := sizes[m.identity]; size == 1 || (size > mostPlainVariants && !m.labelled) || m.name == "" {
			families = append(families, Family{Name: names[i], Variants: []string{""}, Members: []int{i}})
			continue
		}
		at, known := position[m.identity]
		if !known {
			at = len(families)
			position[m.identity] = at
			families = append(families, Family{Name: m.name})
		}
		families[at].Variants = append(families[at].Variants, m.variant)
		families[at].Members = append(families[at].Members, i)
	}
	return families
}

// size matches a name such as 100, 4KB, 1e6, 19x19, 10_items or size-64, which stands for another
// amount of work and not for another way to do it.
var size = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^((size|len|n)[-_:]?)?\d[\d.,_ex^]*([kmgt]?i?b?|[-_]?bytes?|[-_]\pL+)$`)
})

// splitVariant returns an empty family for a name that has no variant.
func splitVariant(name, key string) (family, variant string, labelled bool) {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if value, ok := strings.CutPrefix(part, key+"="); ok {
			return strings.Join(append(parts[:i], parts[i+1:]...), "/"), value, true
		}
	}
	last := len(parts) - 1
	if strings.Contains(parts[last], "=") || size().MatchString(parts[last]) {
		return "", "", false
	}
	return strings.Join(parts[:last], "/"), parts[last], false
}

// Short returns a name without the word that every benchmark starts with.
func Short(name string) string {
	if short := strings.TrimPrefix(name, "Benchmark"); short != "" {
		return short
	}
	return name
}

// CutProcs splits a printed name from its GOMAXPROCS suffix, such as "-8".
func CutProcs(name string) (bare, suffix string) {
	bare = strings.TrimRight(name, "0123456789")
	if len(bare) < len(name) && strings.HasSuffix(bare, "-") {
		return bare[:len(bare)-1], name[len(bare)-1:]
	}
	return name, ""
}
