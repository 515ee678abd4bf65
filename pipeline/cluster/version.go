package cluster

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/version"
)

// Versions can read an input differently, so all pieces of a job are solved by the submitter's.
// Each version has a task queue of its own in Temporal, and so no worker is ever offered another's task.

// versionMark stands between the name of a task queue, as the user gives it, and the version.
const versionMark = "@boardmill/"

// versionedQueue returns Temporal's name for this version's share of a task queue.
func versionedQueue(name string) string { return name + versionMark + ownVersion() }

// ownVersion is what submitters and workers compare.
var ownVersion = sync.OnceValue(func() string { return exactVersion(version.String(), programDigest) })

// exactVersion adds the program's digest to a version that does not tell which source it was built from.
func exactVersion(stamped string, digest func() (uint64, error)) string {
	if stamped != version.Unknown && !strings.HasSuffix(stamped, "+dirty") {
		return stamped
	}
	sum, err := digest()
	if err != nil {
		return stamped // a program may be run without the right to read it
	}
	return fmt.Sprintf("%s.%016x", stamped, sum)
}

func programDigest() (uint64, error) {
	path, err := os.Executable()
	if err != nil {
		return 0, err
	}
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	hash := xxh3.New()
	_, err = io.Copy(hash, file)
	return hash.Sum64(), err
}
