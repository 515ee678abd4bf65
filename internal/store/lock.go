package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	mathrand "math/rand/v2"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/boardmill/boardmill/internal/schema"
)

// lockTries bounds how often a lock file is opened anew because its last holder has just removed it.
const lockTries = 10

// Lock implements Store with flock, which ends with its process, so a run that was killed can be
// resumed at once. On a file system without locks it takes a lease, as in S3.
func (l Local) Lock(ctx context.Context, shared bool) (unlock func(), err error) {
	for range lockTries {
		unlock, err = l.lockFile(shared)
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return Lease(ctx, l, shared)
	case err != nil && !errors.Is(err, ErrBusy):
		return nil, fmt.Errorf("cannot lock it: %w", err)
	}
	return unlock, err
}

// lockFile fails with fs.ErrNotExist if the file was removed before it was locked.
// A lock on such a file would keep out nobody.
func (l Local) lockFile(shared bool) (unlock func(), err error) {
	if err := os.MkdirAll(l.Path(schema.WorkFolder), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(l.Path(schema.Lock), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	try := lock.TryLock
	if shared {
		try = lock.TryRLock
	}
	if locked, err := try(); err != nil {
		return nil, err
	} else if !locked {
		return nil, ErrBusy
	}
	if err := checkInPlace(lock); err != nil {
		_ = lock.Unlock()
		return nil, err
	}
	if shared {
		return func() { _ = lock.Unlock() }, nil
	}
	// The sole holder leaves no trace. It removes the file while that is still locked, so that it never removes another run's.
	return func() {
		err := os.Remove(lock.Path())
		_ = lock.Unlock()
		if err != nil && runtime.GOOS == "windows" {
			// Windows removes no open file, which also protects the lock of a run that has just begun.
			_ = os.Remove(lock.Path())
		}
		_ = os.Remove(l.Path(schema.WorkFolder)) // it fails unless the folder is empty
	}, nil
}

func checkInPlace(lock *flock.Flock) error {
	held, err := lock.Stat()
	if err != nil {
		return err
	}
	named, err := os.Stat(lock.Path())
	if err == nil && !os.SameFile(held, named) {
		return fs.ErrNotExist
	}
	return err
}

const (
	sharedLeaseName = schema.Leases + "shared-"
	soleLeaseName   = schema.Leases + "sole-"

	// renewal is how often a living run renews its lease.
	renewal = 3 * time.Second
	// missedRenewals is how many renewals a run must miss to be taken for dead.
	missedRenewals = 4
	// A run that waits looks at the other leases after pollPause and up to pollJitter more.
	// The jitter separates two runs that have started together.
	pollPause  = renewal / 10
	pollJitter = renewal / 5
	// withdrawTime is how long an interrupted run waits for the removal of its lease.
	withdrawTime = time.Second
)

// Lease is a Lock for a store that has none: a file that its holder keeps changing.
// It needs no conditional writes and compares no clocks. A run writes its lease and then looks for
// others, so of two that start together at least one sees the other, and withdraws.
func Lease(ctx context.Context, s Store, shared bool) (unlock func(), err error) {
	name := soleLeaseName + rand.Text()
	if shared {
		name = sharedLeaseName + rand.Text()
	}
	renew := func(ctx context.Context) error { return Put(ctx, s, name, []byte(rand.Text())) }
	withdraw := func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), withdrawTime)
		defer cancel()
		_ = s.Remove(ctx, name) // A lease that stays behind expires.
	}
	for {
		if err := renew(ctx); err != nil {
			return nil, err
		}
		others, err := conflictingLeases(ctx, s, name, shared)
		if err == nil && len(others) == 0 {
			break
		}
		withdraw()
		if err != nil {
			return nil, err
		}
		if err := awaitExpiry(ctx, s, others); err != nil {
			return nil, err
		}
	}
	held, release := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for sleep(held, renewal) == nil {
			_ = renew(ctx) // If the store keeps failing, so do the run's own writes.
		}
	})
	return func() {
		release()
		renewing.Wait()
		withdraw()
	}, nil
}

// conflictingLeases returns the content, by name, of each lease that conflicts with the run's own.
func conflictingLeases(ctx context.Context, s Store, own string, shared bool) (map[string]string, error) {
	entries, err := s.List(ctx, schema.Leases)
	if err != nil {
		return nil, err
	}
	others := map[string]string{}
	for _, entry := range entries {
		if entry.Name == own || shared && strings.HasPrefix(entry.Name, sharedLeaseName) {
			continue
		}
		if content, err := Get(ctx, s, entry.Name); err == nil {
			others[entry.Name] = string(content)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return others, nil
}

// awaitExpiry returns once the other leases are withdrawn or have expired, and ErrBusy if one is renewed.
func awaitExpiry(ctx context.Context, s Store, others map[string]string) error {
	expiry := time.Now().Add(missedRenewals * renewal)
	for len(others) > 0 && time.Now().Before(expiry) {
		if err := sleep(ctx, pollPause+mathrand.N(pollJitter)); err != nil {
			return err
		}
		for name, before := range others {
			switch content, err := Get(ctx, s, name); {
			case errors.Is(err, fs.ErrNotExist):
				delete(others, name)
			case err != nil:
				return err
			case string(content) != before:
				return ErrBusy
			}
		}
	}
	for name := range others {
		if err := s.Remove(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
