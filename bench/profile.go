package bench

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/boardmill/boardmill/bench/internal/cpuprofile"
	"github.com/boardmill/boardmill/bench/internal/gotest"
	"github.com/boardmill/boardmill/bench/internal/results"
)

// A Profile says where the time of a slower benchmark grew.
type Profile struct {
	Name
	Functions []FunctionCost `json:"functions"` // the most grown first
	BaseFile  string         `json:"base_file"` // CPU profiles of equally many iterations, for 'go tool pprof'
	HeadFile  string         `json:"head_file"`
}

// A FunctionCost is the part of an iteration's time that is spent in one function, and in what it
// calls of the standard library.
type FunctionCost struct {
	Function string  `json:"function"`
	Base     float64 `json:"base_ns_per_op"`
	Head     float64 `json:"head_ns_per_op"`
}

// profileTime gives about 300 of the profiler's samples.
const profileTime = 3 * time.Second

// addProfiles profiles the slower benchmarks. The folder is made only if there is one.
func (c *Comparison) addProfiles(ctx context.Context, pairs []*pair, folder string) (err error) {
	for i, change := range c.Benchmarks {
		if !change.isSlower() {
			continue
		}
		if folder, err = makeProfileFolder(folder); err != nil {
			return err
		}
		// The number tells apart names that differ only in their package, or in what a file's name cannot hold.
		name := regexp.MustCompile(`[^\w.=-]+`).ReplaceAllString(results.Short(change.Name.Name), "_")
		stem := filepath.Join(folder, fmt.Sprintf("%d-%.100s", len(c.Profiles)+1, name))
		p := Profile{Name: change.Name, Functions: []FunctionCost{}, BaseFile: stem + ".base.pprof", HeadFile: stem + ".head.pprof"}
		iterations := pairs[i].Iterations(profileTime)
		before, err := functionCosts(ctx, pairs[i].Members[0], iterations, p.BaseFile, change.Base)
		if err != nil {
			return err
		}
		after, err := functionCosts(ctx, pairs[i].Members[1], iterations, p.HeadFile, change.Head)
		if err != nil {
			return err
		}
		for _, function := range cpuprofile.Grown(before, after) {
			p.Functions = append(p.Functions, FunctionCost{Function: function, Base: before[function], Head: after[function]})
		}
		c.Profiles = append(c.Profiles, p)
	}
	return nil
}

// makeProfileFolder returns an absolute path, since a benchmark runs in the folder of its package.
func makeProfileFolder(folder string) (_ string, err error) {
	if folder == "" {
		folder, err = os.MkdirTemp("", "boardmill-profiles-")
	} else {
		err = os.MkdirAll(folder, 0o777)
	}
	if err != nil {
		return "", err
	}
	return filepath.Abs(folder)
}

// functionCosts takes only the shares from the profile. The time comes from the paired comparison,
// as the machine's speed differs between two profiles.
func functionCosts(ctx context.Context, b *gotest.Benchmark, iterations int, path string, cost Cost) (map[string]float64, error) {
	if err := b.Profile(ctx, iterations, path); err != nil {
		return nil, err
	}
	profile, err := cpuprofile.Read(path)
	return profile.Costs(b.Package.ImportPath, cost.Nanoseconds), err
}
