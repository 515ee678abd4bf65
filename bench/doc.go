// Package bench measures Go benchmarks in a way that holds up on a noisy machine, and keeps their history.
//
// [Compare] measures one version of a module against another, and [Bisect] finds the commit that made it
// slower. [Run] sets variants side by side. [Record] adds results to a history, [Backfill] measures past
// commits for it, and [Report] draws it. They work on any Go module. The package's test files hold
// boardmill's own benchmarks.
//
// # Method
//
// A verdict is about what "go test -bench" reports: the mean over a long run. But on a shared machine a core's speed
// can change by half within milliseconds, and ten samples of the base followed by ten of the head measure that.
// The gate cancels it:
//
//  1. Long samples. Each is a process of its own that runs for about 60 ms, with the same number of iterations on
//     both sides. First the sides also run for 500 ms. Unless that gives the same time, change and allocations,
//     the benchmark may have a cost that comes late, seldom or once a sample, and all its samples take 500 ms.
//  2. One core, and its CPU time. On Linux the two processes run at the same time on one core, with GOMAXPROCS=1, so
//     the kernel lets them alternate every few milliseconds. A sample's time is the CPU time of its process, less
//     that of one with two iterations. Other programs then hardly matter. See "Clocks" for the exceptions.
//  3. A new layout each round. Where a function lands in the binary changes its speed, and any edit moves
//     it. Each round links both sides again, with the functions aligned to 64 bytes and in a new random
//     order. Static data and the code within a function are not varied.
//  4. Rounds are the evidence. Pairs within a round share a layout, so a round counts once: as the median
//     of its log ratios. The change is the 20% trimmed mean of the rounds, with a Tukey-McLaughlin
//     interval. The head's time that is shown is the base's median with that change applied.
//  5. The whole suite shares one risk. "Slower" also needs an interval that excludes zero at a risk of 5%
//     divided by the number of benchmarks and of looks at their verdicts. Allocations take the same test
//     at a tenth of that risk, so counts that vary from run to run raise no alarm.
//  6. Time goes to open verdicts. A settled benchmark drops out, and one that seems slower gets longer
//     rounds, twice as many, and up to four times the default budget.
//
// # Clocks
//
// A benchmark that sleeps, waits for a file or starts goroutines to do its work runs one side after the other, on the
// whole machine and by the wall clock, since CPU time would miss a longer wait or a contended lock. So does one that
// reports an ns/op of its own, and any benchmark on another system than Linux.
//
// Between these two lies a benchmark that keeps one goroutine busy but cannot share a core: it stops its timer, has a long
// set-up, loads the garbage collector, reports other times, or fails beside a second process, as with a fixed port.
// Its sides run one after the other, and the time that it reports is cut by the share for which its process had no core.
//
// # Unchanged packages
//
// A package is not measured if its test binary, built with -trimpath, and its test files are the same on both
// sides, and it reads no other file that differs. To tell, its benchmarks are run once in the base's export, and the
// files' times of access show what they have read. Where those are not kept, any difference makes it count as changed.
//
// # Profiles
//
// A profile runs a slower benchmark for about 3 s a side, with equally many iterations, so that the two
// suit "go tool pprof -diff_base". Time in the standard library is charged to the function that called it.
// Time spent waiting does not show.
//
// # Shifts in a history
//
// Runs in a history are not paired, so it sees less than the gate. Each series of medians is cut into flat
// levels by a fit that ignores spikes. A cut is a shift if both levels last three commits, they differ by
// the threshold and by more than the noise between commits explains, and a slope does not explain it.
// A younger step is flagged if it is twice the threshold beyond each of the five commits before it.
package bench
