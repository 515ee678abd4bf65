// Package store keeps files on a file system or in S3. Every output of every command goes through it,
// and so does every input that lies in S3.
//
// A file appears under its name only when it is whole and durable, so a reader finds the old content
// or the new and never a mix. On a file system it is written aside, synced and renamed (atomic.go).
// S3 is left to package s3store, so that a program which needs none is built without AWS's SDK.
//
// There are two ways in. [Resolve] takes the name of a single output (file.go), which may also be a
// pipe or a device (stream.go). [Folder] takes the name of a folder and returns a [Store], which can
// be listed and locked (local.go, lock.go). Either name is a path or an s3:// URL; any other URL is an error.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/internal/schema"
)

// ErrBusy is the failure to get a lock that another run holds.
var ErrBusy = errors.New("another run is writing to it")

// ErrChanged is the failure to read a file that is no longer the one that was found.
var ErrChanged = errors.New("it has changed since the run began; run the command again")

// The failures of a name that leads to the wrong kind of thing.
var (
	ErrFolder = errors.New("is a folder; expected a file")
	ErrFile   = errors.New("is a file; expected a folder")
)

// A Store is a folder. Its names are relative to it and have slashes. It is safe for concurrent use.
type Store interface {
	// List returns the files whose names start with a prefix, which is "" or a folder with its slash.
	// Folders that lie deeper than a table's may be listed in place of their files.
	List(ctx context.Context, prefix string) ([]Entry, error)
	// Open fails with fs.ErrNotExist if there is no such file.
	Open(ctx context.Context, name string) (io.ReadCloser, error)
	Create(ctx context.Context, name string) (Writer, error)
	// Remove removes a file, or an empty folder whose name ends with a slash. It need not exist.
	Remove(ctx context.Context, name string) error
	// Lock keeps out all other runs, or if it is shared, those whose lock is not.
	// The lock of a process that has died keeps out nobody.
	Lock(ctx context.Context, shared bool) (unlock func(), err error)
	// Path returns where a user finds a name.
	Path(name string) string
}

// An Entry is a stored file.
type Entry struct {
	Name string
	Size int64
	// Tag, if not empty, comes from the store and changes whenever the content does, as an ETag does.
	Tag string
}

// A Writer writes one file.
type Writer interface {
	io.Writer
	// Commit puts the file in place and returns its Tag.
	Commit() (tag string, err error)
	// Abort discards the file. After Commit it does nothing, so it can be deferred.
	Abort()
}

// Folder returns the folder that a name leads to, on a file system or in S3. It creates nothing.
func Folder(ctx context.Context, name string) (Store, error) {
	if IsURL(name) && s3Folder != nil {
		return s3Folder(ctx, name)
	}
	return localFolder(name, anyPlace())
}

// S3Scheme starts the names that are in S3.
const S3Scheme = "s3://"

// IsURL reports whether a name is one in S3.
func IsURL(name string) bool { return strings.HasPrefix(name, S3Scheme) }

// These open the names in S3. They are nil in a program without package s3store.
var (
	s3Folder func(context.Context, string) (Store, error)
	s3File   func(context.Context, string) (File, error)
)

// RegisterS3 is called by package s3store when it is initialised.
func RegisterS3(folder func(context.Context, string) (Store, error), file func(context.Context, string) (File, error)) {
	s3Folder, s3File = folder, file
}

// LocalFolder is Folder for an output that needs a file system.
func LocalFolder(name string) (Local, error) { return localFolder(name, "a local folder") }

func localFolder(name, expected string) (Local, error) {
	if err := checkNoURL(name, expected); err != nil {
		return "", err
	}
	if info, err := os.Stat(trimSeparators(name)); err == nil && !info.IsDir() {
		return "", fmt.Errorf("the output %s %w", name, ErrFile)
	}
	return Local(name), nil
}

// Get returns a file's content.
func Get(ctx context.Context, s Store, name string) ([]byte, error) {
	r, err := s.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	return io.ReadAll(r)
}

// Put stores a file.
func Put(ctx context.Context, s Store, name string, content []byte) error {
	w, err := s.Create(ctx, name)
	if err != nil {
		return err
	}
	defer w.Abort()
	if _, err := w.Write(content); err != nil {
		return err
	}
	_, err = w.Commit()
	return err
}

// systemNames are the files and folders that systems leave anywhere, other than hidden ones.
var systemNames = []string{"lost+found", "Thumbs.db", "desktop.ini", "__MACOSX"}

// IsObstacle is the one rule for a file in an output folder that the run does not know as its own.
// It reports whether the file keeps the folder from being used without force.
//
// Hidden files and all that lies in hidden folders, such as .git, are no obstacle. Neither are the
// files that systems leave, nor the folder's locks. Nobody takes any of these for a table.
func IsObstacle(name string) bool {
	if IsLock(name) {
		return false
	}
	for element := range strings.SplitSeq(name, "/") {
		if strings.HasPrefix(element, ".") || slices.Contains(systemNames, element) {
			return false
		}
	}
	return true
}

// IsLock reports whether a name belongs to a store's locks.
func IsLock(name string) bool { return name == schema.Lock || strings.HasPrefix(name, schema.Leases) }

// anyPlace says what a refused URL can be replaced with.
func anyPlace() string {
	if s3Folder == nil {
		return "a path"
	}
	return "a path or s3://"
}

// urlStart matches a URL's scheme, its colon, and the slashes after it or else the end of the name.
// Names such as "12:30.csv" and "run:1/x.csv" do not match.
var urlStart = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]*:)([/\\]+|$)`)

// checkNoURL refuses a name that would make a local folder such as "gs:".
func checkNoURL(name, expected string) error {
	match := urlStart.FindStringSubmatch(name)
	if match == nil || filepath.VolumeName(name) != "" { // On Windows, "C:" is a drive.
		return nil
	}
	scheme, slashes := match[1], match[2]
	if len(slashes) > 1 {
		return fmt.Errorf("the output %s is a URL; expected %s", name, expected)
	}
	// Tools that clean paths turn "gs://b" into "gs:/b". That is taken as a path only if it exists.
	if _, err := os.Lstat(scheme); err == nil {
		return nil
	}
	return fmt.Errorf("the output %s looks like a damaged URL; expected %s (write ./%s if it is a path)", name, expected, name)
}
