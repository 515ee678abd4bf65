package pipeline_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/boardmill/boardmill/internal/foldertest"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver/all"
)

// A fakeS3 is the bucket "boards" on 127.0.0.1.
type fakeS3 struct {
	*testing.T
	objects *s3mem.Backend
	// meddle, if set, sees every request first, and reports whether it has answered it.
	meddle atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
}

func newFakeS3(t *testing.T) *fakeS3 {
	s := &fakeS3{T: t, objects: s3mem.New()}
	s.check(s.objects.CreateBucket("boards"))
	api := gofakes3.New(s.objects).Server()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if meddle := s.meddle.Load(); meddle == nil || !(*meddle)(w, r) {
			api.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL_S3": server.URL, "AWS_ACCESS_KEY_ID": "key", "AWS_SECRET_ACCESS_KEY": "secret",
		"AWS_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true", "AWS_MAX_ATTEMPTS": "3",
	} {
		t.Setenv(name, value)
	}
	return s
}

func (s *fakeS3) check(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

func (s *fakeS3) meddleWith(do func(http.ResponseWriter, *http.Request) bool) { s.meddle.Store(&do) }

func (s *fakeS3) put(key string, content []byte) {
	_, err := s.objects.PutObject("boards", key, map[string]string{"Last-Modified": "Mon, 02 Jan 2006 15:04:05 GMT"}, bytes.NewReader(content), int64(len(content)), nil)
	s.check(err)
}

func (s *fakeS3) download(prefix string) string {
	dir := s.TempDir()
	listing, err := s.objects.ListBucket("boards", &gofakes3.Prefix{HasPrefix: true, Prefix: prefix}, gofakes3.ListBucketPage{})
	s.check(err)
	for _, entry := range listing.Contents {
		object, err := s.objects.GetObject("boards", entry.Key, nil)
		s.check(err)
		content, err := io.ReadAll(object.Contents)
		s.check(err)
		foldertest.Write(s, filepath.Join(dir, strings.TrimPrefix(entry.Key, prefix)), content)
	}
	return dir
}

func (s *fakeS3) solve(in, out string) (pipeline.Summary, error) {
	return pipeline.Run(s.Context(), pipeline.Job{Input: pipeline.Input{Puzzles: all.Puzzles(), Paths: []string{in}}, Output: out, PieceSize: 1_000_000})
}

// local returns the rows that the objects below in/ give as local files.
func (s *fakeS3) local() foldertest.Tables {
	in, out := s.download("in/"), s.TempDir()
	_, err := s.solve(in, out)
	s.check(err)
	tables := foldertest.Read(s, out)
	for _, rows := range tables {
		for i := range rows {
			rows[i] = strings.Replace(rows[i], filepath.ToSlash(in), "s3://boards/in", 1)
		}
	}
	return tables
}

func TestS3GivesTheRowsOfALocalRun(t *testing.T) {
	small := 1010 // more than a page of a listing
	if testing.Short() {
		small = 40
	}
	s := newFakeS3(t)
	s.put("in/a.txt", foldertest.Text(t, "omok", 1, 4000))
	s.put("in/a/.git/config", []byte("XXXOO.XXX\n"))
	s.put("in/a/empty", nil)
	for i := range small {
		s.put(fmt.Sprint("in/a/", i), foldertest.Text(t, "omok", uint64(i), 1))
	}
	want := s.local()

	var requests atomic.Int64
	var brokeOff atomic.Bool
	s.meddleWith(func(w http.ResponseWriter, r *http.Request) bool {
		var from, to int
		_, err := fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-%d", &from, &to)
		switch {
		case requests.Add(1)%300 == 2:
			w.WriteHeader(http.StatusServiceUnavailable)
		case err == nil && to-from > 500_000 && !brokeOff.Swap(true):
			object, _ := s.objects.HeadObject("boards", "in/a.txt")
			w.Header().Set("ETag", fmt.Sprintf(`"%x"`, object.Hash))
			w.Header().Set("Last-Modified", object.Metadata["Last-Modified"])
			w.Header().Set("Content-Length", fmt.Sprint(to-from+1))
			w.WriteHeader(http.StatusPartialContent)
		default:
			return false
		}
		return true
	})
	first, err := s.solve("s3://boards/in", "s3://boards/in/out")
	s.check(err)
	if foldertest.Same(t, s.download("in/out/"), want); len(first.Skipped) != 0 {
		t.Errorf("skipped %v", first.Skipped)
	}
	s.meddle.Store(nil)

	// One input changes, and one part does without a change in size.
	s.put("in/a/7", foldertest.Text(t, "omok", 7777, 1))
	part, err := os.ReadFile(filepath.Join(s.download("in/out/omok/"), "part-000001-000001.parquet"))
	s.check(err)
	part[20] ^= 1
	s.put("in/out/omok/part-000001-000001.parquet", part)
	second, err := s.solve("s3://boards/in", "s3://boards/in/out")
	if s.check(err); second.Pieces != first.Pieces || second.Pieces-second.PiecesBefore != 2 || second.Rejects != 2 {
		t.Errorf("the second run: %+v", second)
	}
}

func TestALargeObjectIsFetchedOnceInFewRequests(t *testing.T) {
	s := newFakeS3(t)
	const copies = 800
	text := bytes.Repeat(foldertest.Text(t, "omok", 1, 10), 10*copies)
	s.put("in/a.txt", text)
	var requests, fetched atomic.Int64
	s.meddleWith(func(_ http.ResponseWriter, r *http.Request) bool {
		var from, to int64
		if _, err := fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-%d", &from, &to); err == nil {
			requests.Add(1)
			fetched.Add(to - from + 1)
		}
		return false
	})
	summary, err := s.solve("s3://boards/in/a.txt", filepath.Join(t.TempDir(), "x.parquet"))
	if s.check(err); summary.Solved() != 100*copies || summary.Rejects > 0 || fetched.Load() > int64(len(text))*11/10 || requests.Load() > int64(len(text)>>20)/2 {
		t.Errorf("%d bytes of %d in %d requests: %+v", fetched.Load(), len(text), requests.Load(), summary)
	}
}

func TestAFailedUploadLeavesNothing(t *testing.T) {
	s := newFakeS3(t)
	s.put("in/a.txt", foldertest.Text(t, "omok", 1, 50))
	s.meddleWith(func(w http.ResponseWriter, r *http.Request) bool {
		refused := r.Method == http.MethodPut && strings.Contains(r.URL.Path, "/omok/")
		if refused {
			w.WriteHeader(http.StatusForbidden)
		}
		return refused
	})
	if _, err := s.solve("s3://boards/in/a.txt", "s3://boards/out"); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v", err)
	}
	out := s.download("out/")
	if left, _ := filepath.Glob(filepath.Join(out, "_pieces", "*")); len(left) != 1 || foldertest.IsComplete(out) || foldertest.Read(t, out)["omok"] != nil {
		t.Errorf("left %v; want only the plan", left)
	}
	s.meddle.Store(nil)
	_, err := s.solve("s3://boards/in/a.txt", "s3://boards/out")
	s.check(err)
	foldertest.Same(t, s.download("out/"), s.local())
}

func TestAnObjectThatCannotBeReadEndsTheRun(t *testing.T) {
	s := newFakeS3(t)
	s.put("in/a.txt", foldertest.Text(t, "omok", 1, 1000))
	for want, meddle := range map[string]func(http.ResponseWriter, *http.Request) bool{
		"it has changed": func(http.ResponseWriter, *http.Request) bool {
			s.put("in/a.txt", foldertest.Text(t, "omok", 2, 1000))
			return false
		},
		"cannot read s3://boards/in/a.txt": func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) },
	} {
		s.put("in/a.txt", foldertest.Text(t, "omok", 1, 1000))
		s.meddleWith(func(w http.ResponseWriter, r *http.Request) bool { return r.Header.Get("Range") != "" && meddle(w, r) })
		if _, err := s.solve("s3://boards/in/", t.TempDir()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for in, want := range map[string]string{"s3://boards/absent": "no such object or folder", "s3://absent/x/": "bucket", "s3://boards/out/omok": "both an input and the output"} {
		if _, err := s.solve(in, "s3://boards/out"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", in, err, want)
		}
	}
}

func TestOneTableInS3(t *testing.T) {
	s := newFakeS3(t)
	for _, boards := range []int{50, 5} { // with rejects, and then without
		s.put("in/a.txt", foldertest.Text(t, "omok", 1, boards))
		_, err := s.solve("s3://boards/in/a.txt", "s3://boards/out/x.parquet")
		s.check(err)
		if diff := singleOutput(t, s.download("out/")).Diff(s.local()); diff != "" {
			t.Error(diff)
		}
	}
}

// singleOutput returns the omok rows of a folder's x.parquet, and the rejects beside it if there are any.
func singleOutput(t *testing.T, dir string) foldertest.Tables {
	t.Helper()
	tables := foldertest.Tables{"omok": foldertest.Rows(t, filepath.Join(dir, "x.parquet")), "_rejects": nil}
	rejects := filepath.Join(dir, "x.rejects.parquet")
	if _, err := os.Stat(rejects); err == nil {
		tables["_rejects"] = foldertest.Rows(t, rejects)
	}
	return tables
}

func TestAForeignObjectInThePlaceOfTheRejectsStays(t *testing.T) {
	s := newFakeS3(t)
	s.put("good.txt", foldertest.Text(t, "omok", 1, 5))
	s.put("bad.txt", foldertest.Text(t, "omok", 1, 50))
	for _, format := range []string{"csv", "jsonl", "parquet"} {
		rejects := "x.rejects." + format
		run := func(in string) (stored string, err error) {
			_, err = s.solve("s3://boards/"+in, "s3://boards/out/x."+format)
			content, _ := os.ReadFile(filepath.Join(s.download("out/"), rejects))
			return string(content), err
		}
		for _, in := range []string{"bad.txt", "bad.txt", "good.txt"} {
			if stored, err := run(in); err != nil || (stored == "") != (in == "good.txt") {
				t.Errorf("%s after %s holds %d bytes: %v", rejects, in, len(stored), err)
			}
		}
		const theirs = "the notes of a user\n"
		s.put("out/"+rejects, []byte(theirs))
		for _, in := range []string{"good.txt", "bad.txt"} {
			if stored, err := run(in); stored != theirs || (err == nil) != (in == "good.txt") {
				t.Errorf("the user's %s after %s holds %q: %v", rejects, in, stored, err)
			}
		}
	}
}
