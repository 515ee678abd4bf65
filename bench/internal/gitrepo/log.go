package gitrepo

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Short returns the start of the hash, and the subject.
func (c Commit) Short() string { return fmt.Sprintf("%.7s %s", c.Hash, c.Subject) }

// Mainline returns the commits that tip has and from lacks, oldest first, without those that were
// merged in from other branches. Both are hashes; an empty from gives all of tip's.
func (r *Repo) Mainline(ctx context.Context, from, tip string) ([]Commit, error) {
	revisions := []string{tip}
	if from != "" {
		revisions = append(revisions, "^"+from)
	}
	return r.log(ctx, revisions, "--first-parent", "--reverse")
}

// Ancestry returns those of the revisions that are hashes of commits here, and their ancestors. No
// commit comes before an ancestor. Otherwise they stand in the order of their times, and then as given.
func (r *Repo) Ancestry(ctx context.Context, revisions []string) ([]Commit, error) {
	isHash := regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`).MatchString
	hashes := slices.DeleteFunc(slices.Clone(revisions), func(revision string) bool { return !isHash(revision) })
	if len(hashes) == 0 {
		return nil, nil
	}
	slices.Reverse(hashes)
	return r.log(ctx, hashes, "--ignore-missing", "--date-order", "--reverse")
}

// IsAncestor reports whether one commit is another or leads to it.
func (r *Repo) IsAncestor(ctx context.Context, ancestor, descendant string) bool {
	_, err := r.git(ctx, "merge-base", "--is-ancestor", ancestor, descendant)
	return err == nil
}

// Suspects returns the hashes of the commits that bad has and all good ones lack, bad among them.
// Those that split the rest most evenly come first.
func (r *Repo) Suspects(ctx context.Context, bad string, good []string) ([]string, error) {
	out, err := r.git(ctx, slices.Concat([]string{"rev-list", "--bisect-all", bad, "--not"}, good, []string{"--"})...)
	var hashes []string
	for line := range strings.Lines(out) {
		hashes = append(hashes, strings.Fields(line)[0])
	}
	return hashes, err
}

// A Trailer is the value of a line such as "Key: value" at the end of a commit's message.
type Trailer struct{ Commit, Value string }

// Trailers returns those with a key in the commits that tip has and from lacks. Both are hashes.
func (r *Repo) Trailers(ctx context.Context, key, from, tip string) (trailers []Trailer, err error) {
	out, err := r.git(ctx, "log", "--no-show-signature", "--format=%H%x00%(trailers:key="+key+",valueonly,unfold,separator=%x00)", tip, "^"+from, "--")
	for line := range strings.SplitSeq(out, "\n") {
		fields := strings.Split(line, "\x00")
		for _, value := range fields[1:] {
			if value = strings.TrimSpace(value); value != "" {
				trailers = append(trailers, Trailer{fields[0], value})
			}
		}
	}
	return trailers, err
}

// log passes the revisions on standard input, as there can be more than a command line holds.
func (r *Repo) log(ctx context.Context, revisions []string, options ...string) ([]Commit, error) {
	args := slices.Concat([]string{"log", "--no-show-signature", "--format=%H %ct %s"}, options, []string{"--stdin", "--"})
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Stdin = strings.NewReader(strings.Join(revisions, "\n") + "\n")
	out, err := output(cmd, r.Root)
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for line := range strings.Lines(out) {
		hash, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		stamp, subject, _ := strings.Cut(rest, " ")
		seconds, err := strconv.ParseInt(stamp, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("reading git log: %w", err)
		}
		commits = append(commits, Commit{Hash: hash, Time: time.Unix(seconds, 0).UTC(), Subject: subject})
	}
	return commits, nil
}
