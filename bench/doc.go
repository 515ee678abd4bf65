// Package bench measures Go benchmarks in a way that holds up on a noisy machine, and keeps their history.
//
// [Compare] measures one version of a module against another, and [Bisect] finds the commit that made it
// slower. [Run] sets variants side by side. [Record] adds results to a history, [Backfill] measures past
// commits for it, and [Report] draws it. They work on any Go module. The package's test files hold
// boardmill's own benchmarks.
//
// # Method
//
// On a shared machine a core's speed can change by half within milliseconds, and two cores differ at the
// same moment. Ten samples of the base followed by ten of the head measure that. The gate cancels it:
//
//  1. Short turns. For one benchmark at a time, a process of each side is started and paused. They are
//     resumed in turn for one warm-up and one sample each, with the same number of iterations. Which side
//     starts is drawn anew with each pair of processes, and the pair is replaced after about 16 turns.
//  2. One core. On Linux, a benchmark that keeps only one core busy has both processes pinned to the same
//     core, with GOMAXPROCS=1. Parallel and waiting benchmarks keep the whole machine, as do those that
//     keep the garbage collector busy.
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
//     rounds, and twice as many.
//
// # The length of a sample
//
// Short samples pair best, but do not always show the steady state that "go test" reports. So each
// benchmark is first tried at lengths that grow fourfold, up to at least 20 ms and at most about 1 s, and
// gets the shortest whose time is within 15% of a longer one's. Both sides take the longer of their two.
//
// Samples thus grow until a cost that is paid in each, such as filling a cache, is spread thin, and until
// they hold the garbage collector's work. If the collector adds at most half to the time, and the garbage
// changed no more than the time did, they stay short, and the times shown lack that part. Allocations
// before the loop are counted in one long sample a round. A sample of 100 ms or more is a process of its
// own, unpinned, unless a process needs a warm-up.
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
package bench
