package pipeline_test

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/foldertest"
)

// limitTo lets only the keys below some prefixes be listed, read and written.
// As S3 does for those who may not list the whole bucket, it refuses to read a key that is missing.
func (s *fakeS3) limitTo(prefixes ...string) {
	s.meddleWith(func(w http.ResponseWriter, r *http.Request) bool {
		key := strings.TrimPrefix(r.URL.Path, "/boards/")
		if r.URL.Query().Has("list-type") {
			key = r.URL.Query().Get("prefix")
		} else if r.Method == http.MethodGet || r.Method == http.MethodHead {
			if _, err := s.objects.HeadObject("boards", key); err != nil {
				key = ""
			}
		}
		for _, prefix := range prefixes {
			if strings.HasPrefix(key, prefix) {
				return false
			}
		}
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprint(w, "<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>")
		return true
	})
}

func TestAPolicyForPrefixesIsEnough(t *testing.T) {
	s := newFakeS3(t)
	s.put("in/a.txt", foldertest.Text(t, "omok", 1, 50))
	want := s.local()
	s.limitTo("in/", "out/", "single/")
	for range 2 { // the second run finds what the first has written
		_, err := s.solve("s3://boards/in", "s3://boards/out")
		s.check(err)
		foldertest.Same(t, s.download("out/"), want)

		_, err = s.solve("s3://boards/in/a.txt", "s3://boards/single/x.parquet")
		s.check(err)
		if diff := singleOutput(t, s.download("single/")).Diff(want); diff != "" {
			t.Error(diff)
		}
	}
}

func TestWhatAPolicyRefusesIsSaid(t *testing.T) {
	s := newFakeS3(t)
	s.put("in/a.txt", foldertest.Text(t, "omok", 1, 5))
	s.put("closed/a.txt", foldertest.Text(t, "omok", 1, 5))
	s.limitTo("in/", "out/", "empty/")
	for _, test := range []struct {
		in, out, want string
		refused       bool
	}{
		{"closed", "out", "s3://boards/closed: permission denied (AccessDenied); check", true},
		{"empty", "out", "there is no such folder, and as an object: permission denied", true},
		{"in/absent", "out", "no such object or folder", false},
		{"in", "closed", "s3://boards/closed", true},
	} {
		_, err := s.solve("s3://boards/"+test.in, "s3://boards/"+test.out)
		if err == nil || !strings.Contains(err.Error(), test.want) || errors.Is(err, fs.ErrPermission) != test.refused {
			t.Errorf("%s to %s: got %v, want %q", test.in, test.out, err, test.want)
		}
	}
}

func TestAnObjectThatIsRefusedIsNotTakenForAFreeName(t *testing.T) {
	s := newFakeS3(t)
	s.put("in/a.txt", foldertest.Text(t, "omok", 1, 20))
	s.put("out/x.rejects.csv", []byte("the user's own"))
	s.meddleWith(func(w http.ResponseWriter, r *http.Request) bool {
		refused := strings.HasSuffix(r.URL.Path, "/x.rejects.csv") && (r.Method == http.MethodHead || r.Method == http.MethodGet)
		if refused {
			w.WriteHeader(http.StatusForbidden)
		}
		return refused
	})
	if _, err := s.solve("s3://boards/in", "s3://boards/out/x.csv"); err == nil || !strings.Contains(err.Error(), "would replace") {
		t.Errorf("got %v", err)
	}
	kept, err := os.ReadFile(filepath.Join(s.download("out/"), "x.rejects.csv"))
	if string(kept) != "the user's own" {
		t.Errorf("the object holds %q (%v)", kept, err)
	}
}

func TestARunOnABucketInAnotherRegion(t *testing.T) {
	s := newFakeS3(t)
	s.put("in/a.txt", foldertest.Text(t, "omok", 1, 50))
	s.meddleWith(func(w http.ResponseWriter, r *http.Request) bool {
		elsewhere := !strings.Contains(r.Header.Get("Authorization"), "/eu-west-3/s3/")
		if elsewhere {
			w.Header().Set("X-Amz-Bucket-Region", "eu-west-3")
			w.WriteHeader(http.StatusMovedPermanently)
		}
		return elsewhere
	})
	_, err := s.solve("s3://boards/in", "s3://boards/out")
	s.check(err)
	foldertest.Same(t, s.download("out/"), s.local())
}
