package s3store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/boardmill/boardmill/internal/store"
)

// A fakeAWS is S3 and STS on 127.0.0.1. Its bucket "boards" holds the object "in/a".
type fakeAWS struct {
	*testing.T
	url, home string

	mu sync.Mutex
	// meddle, if set, sees each request to S3 first, and reports whether it has answered it.
	meddle func(http.ResponseWriter, *http.Request) bool
	// signers holds the access key and the region of each request to S3, as "key region".
	signers []string
}

var signature = regexp.MustCompile(`Credential=([^/]+)/\d+/([^/]+)/`)

func signerOf(r *http.Request) string {
	if signed := signature.FindStringSubmatch(r.Header.Get("Authorization")); signed != nil {
		return signed[1] + " " + signed[2]
	}
	return "anonymous"
}

// newFakeAWS replaces the user's AWS variables and files with keys for the fake.
func newFakeAWS(t *testing.T) *fakeAWS {
	a := &fakeAWS{T: t, home: t.TempDir()}
	objects := s3mem.New()
	a.check(objects.CreateBucket("boards"))
	_, err := objects.PutObject("boards", "in/a", map[string]string{}, strings.NewReader("rows"), 4, nil)
	a.check(err)
	api := gofakes3.New(objects).Server()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a.mu.Lock()
		defer a.mu.Unlock()
		if r.URL.Path == "/" {
			assumeRole(w, r)
			return
		}
		a.signers = append(a.signers, signerOf(r))
		if a.meddle == nil || !a.meddle(w, r) {
			api.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	a.url = server.URL
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			a.set(name + "=")
		}
	}
	a.set("AWS_EC2_METADATA_DISABLED=true AWS_ENDPOINT_URL=$SERVER AWS_ENDPOINT_URL_STS=$SERVER AWS_MAX_ATTEMPTS=1")
	a.set("AWS_CONFIG_FILE=$HOME/config AWS_SHARED_CREDENTIALS_FILE=$HOME/credentials AWS_ACCESS_KEY_ID=env AWS_SECRET_ACCESS_KEY=secret")
	return a
}

// assumeRole answers as STS does, with an access key that is the name of the action. It knows only the role "solver".
func assumeRole(w http.ResponseWriter, r *http.Request) {
	if !strings.HasSuffix(r.FormValue("RoleArn"), "/solver") {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	action := "AssumeRole"
	if r.FormValue("WebIdentityToken") != "" {
		action = "AssumeRoleWithWebIdentity"
	}
	fmt.Fprintf(w, `<%[1]sResponse><%[1]sResult><Credentials><AccessKeyId>%[1]s</AccessKeyId><SecretAccessKey>secret</SecretAccessKey>
		<SessionToken>token</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></%[1]sResult></%[1]sResponse>`, action)
}

func (a *fakeAWS) check(err error) {
	if a.Helper(); err != nil {
		a.Fatal(err)
	}
}

func (a *fakeAWS) expand(text string) string {
	return strings.NewReplacer("$SERVER", a.url, "$HOME", a.home).Replace(text)
}

// set takes words NAME=VALUE, in which $SERVER and $HOME stand for the fake's. An empty value unsets the variable.
func (a *fakeAWS) set(variables string) {
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		if a.Setenv(name, a.expand(value)); value == "" {
			a.check(os.Unsetenv(name))
		}
	}
}

func (a *fakeAWS) write(name, content string) {
	a.check(os.WriteFile(filepath.Join(a.home, name), []byte(a.expand(content)), 0o600))
}

func (a *fakeAWS) folder() *s3Folder {
	folder, err := openS3Folder(a.Context(), "s3://boards")
	a.check(err)
	return folder
}

func (a *fakeAWS) fetch(folder store.Store) error {
	content, err := store.Get(a.Context(), folder, "in/a")
	return expect(string(content) == "rows", err)
}

func expect(ok bool, err error) error {
	if err == nil && !ok {
		return errors.New("a wrong result")
	}
	return err
}

func refuse(w http.ResponseWriter, status int, code string) bool {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
	return true
}

const (
	inProfile = "AWS_ACCESS_KEY_ID= AWS_SECRET_ACCESS_KEY= AWS_PROFILE=work "
	keyLines  = "aws_access_key_id = file\naws_secret_access_key = secret\n"
	roleLines = "[profile base]\n" + keyLines + "[profile work]\nsource_profile = base\nrole_arn = arn:aws:iam::123456789012:role/"
)

func TestTheSettingsAreThoseOfAWSsTools(t *testing.T) {
	for name, test := range map[string]struct{ variables, config, want string }{
		"keys before a profile": {"", "[default]\n" + keyLines, "env us-east-1"},
		"a profile's keys, endpoint and region": {
			inProfile + "AWS_ENDPOINT_URL=", "[profile work]\nendpoint_url = $SERVER\nregion = eu-west-3\n" + keyLines, "file eu-west-3",
		},
		"a role": {inProfile, roleLines + "solver\n", "AssumeRole us-east-1"},
		"web identity before a leftover profile": {
			inProfile + "AWS_WEB_IDENTITY_TOKEN_FILE=$HOME/config AWS_ROLE_ARN=arn:aws:iam::123456789012:role/solver",
			"[profile work]\n" + keyLines, "AssumeRoleWithWebIdentity us-east-1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newFakeAWS(t)
			a.set(test.variables)
			a.write("config", test.config)
			folder := a.folder()
			if endpoint := aws.ToString(folder.api.Options().BaseEndpoint); endpoint != a.url {
				t.Fatalf("the endpoint is %q, want %s", endpoint, a.url)
			}
			if a.check(a.fetch(folder)); !slices.Equal(a.signers, []string{test.want}) {
				t.Errorf("signed by %q, want %q", a.signers, test.want)
			}
		})
	}
}

func TestCredentialsThatFailAreAnErrorAndNoOtherIdentity(t *testing.T) {
	for name, test := range map[string]struct{ variables, config string }{
		"a misspelt profile": {inProfile, "[profile wirk]\n" + keyLines},
		"a refused role":     {inProfile, roleLines + "other\n"},
		"a missing token":    {inProfile + "AWS_WEB_IDENTITY_TOKEN_FILE=$HOME/absent AWS_ROLE_ARN=solver", "[profile work]\n" + keyLines},
	} {
		t.Run(name, func(t *testing.T) {
			a := newFakeAWS(t)
			a.set(test.variables)
			a.write("config", test.config)
			if _, err := Connect(t.Context()); err == nil || errors.Is(err, fs.ErrNotExist) {
				t.Errorf("got %v, want an error that does not pass for a missing object", err)
			}
		})
	}
}

// noRole stands in for the metadata service of a machine that has none.
type noRole struct{}

func (noRole) GetMetadata(context.Context, *imds.GetMetadataInput, ...func(*imds.Options)) (*imds.GetMetadataOutput, error) {
	return nil, errors.New("no role")
}

func TestWithoutCredentialsAPublicBucketIsRead(t *testing.T) {
	a := newFakeAWS(t)
	settings, err := config.LoadDefaultConfig(t.Context(), config.WithRegion(firstRegion))
	a.check(err)
	settings.Credentials = aws.NewCredentialsCache(ec2rolecreds.New(func(o *ec2rolecreds.Options) { o.Client = noRole{} }))
	client, err := newS3(t.Context(), settings)
	a.check(err)
	folder := &s3Folder{Client: client, bucket: "boards"}
	if a.check(a.fetch(folder)); a.signers[0] != "anonymous" {
		t.Errorf("signed by %q", a.signers)
	}
	a.meddle = func(w http.ResponseWriter, _ *http.Request) bool {
		return refuse(w, http.StatusForbidden, "AccessDenied")
	}
	if err := a.fetch(folder); !errors.Is(err, fs.ErrPermission) || !strings.Contains(err.Error(), "anonymous") {
		t.Errorf("a private bucket: %v", err)
	}
}

// operations each use the bucket in one way, and check what they get.
var operations = map[string]func(a *fakeAWS, f *s3Folder) error{
	"get": func(a *fakeAWS, f *s3Folder) error { return a.fetch(f) },
	"inspect": func(a *fakeAWS, f *s3Folder) error {
		return s3File{f, "in/a"}.Inspect(a.Context(), func(r *io.SectionReader) error {
			content, err := io.ReadAll(r)
			return expect(string(content) == "rows", err)
		})
	},
	"find": func(a *fakeAWS, f *s3Folder) error {
		objects, err := f.Find(a.Context(), "s3://boards/in/")
		return expect(len(objects) == 1 && objects[0].Name == "s3://boards/in/a", err)
	},
	"put": func(a *fakeAWS, f *s3Folder) error {
		a.check(store.Put(a.Context(), f, "new", []byte("more")))
		content, err := store.Get(a.Context(), f, "new")
		return expect(string(content) == "more", err)
	},
	"delete": func(a *fakeAWS, f *s3Folder) error {
		err := f.Remove(a.Context(), "in/a")
		return expect(errors.Is(a.fetch(f), fs.ErrNotExist), err)
	},
}

func TestABucketIsFollowedToItsRegion(t *testing.T) {
	for status, code := range map[int]string{http.StatusMovedPermanently: "PermanentRedirect", http.StatusBadRequest: "AuthorizationHeaderMalformed"} {
		for name, operation := range operations {
			t.Run(code+"/"+name, func(t *testing.T) {
				a := newFakeAWS(t)
				a.meddle = func(w http.ResponseWriter, r *http.Request) bool {
					w.Header().Set("X-Amz-Bucket-Region", "eu-west-3")
					return signerOf(r) != "env eu-west-3" && refuse(w, status, code)
				}
				folder := a.folder()
				a.check(operation(a, folder))
				a.signers = nil
				if a.check(operation(a, folder)); slices.Contains(a.signers, "env us-east-1") {
					t.Errorf("the region was not remembered: %q", a.signers)
				}
			})
		}
	}
}

func TestTheListingTellsAMissingObjectFromARefusedOne(t *testing.T) {
	const always = 100
	for name, test := range map[string]struct {
		key      string
		refusals int
		mayList  bool
		want     error
	}{
		"missing":                           {"in/b", always, true, fs.ErrNotExist},
		"missing, and the start of another": {"in", always, true, fs.ErrNotExist},
		"refused":                           {"in/a", always, true, fs.ErrPermission},
		"written after the refusal":         {"in/a", 1, true, nil},
		"unknown":                           {"in/b", always, false, fs.ErrPermission},
	} {
		t.Run(name, func(t *testing.T) {
			a := newFakeAWS(t)
			a.meddle = func(w http.ResponseWriter, r *http.Request) bool {
				refused := !test.mayList
				if !r.URL.Query().Has("list-type") {
					refused = test.refusals > 0
					test.refusals--
				}
				return refused && refuse(w, http.StatusForbidden, "AccessDenied")
			}
			if _, err := a.folder().stat(t.Context(), "boards", test.key); !errors.Is(err, test.want) {
				t.Errorf("got %v, want %v", err, test.want)
			}
		})
	}
}

func TestAnExpiredTokenIsNamed(t *testing.T) {
	a := newFakeAWS(t)
	a.meddle = func(w http.ResponseWriter, _ *http.Request) bool {
		return refuse(w, http.StatusBadRequest, "ExpiredToken")
	}
	if _, err := a.folder().Find(t.Context(), "s3://boards/in/a"); err == nil || !strings.Contains(err.Error(), "ExpiredToken") {
		t.Errorf("got %v", err)
	}
}

func TestAHugeFileIsSentInPartsOrLeavesNone(t *testing.T) {
	a := newFakeAWS(t)
	folder, content := a.folder(), []byte("the rows of three parts")
	send := func() error {
		u := &upload{folder: folder, ctx: t.Context(), name: "huge", partSize: 10}
		_, err := u.Write(content)
		a.check(err)
		_, err = u.Commit()
		return err
	}
	a.check(send())
	if got, err := store.Get(t.Context(), folder, "huge"); !bytes.Equal(got, content) {
		t.Errorf("got %q, %v", got, err)
	}
	aborted := false
	a.meddle = func(w http.ResponseWriter, r *http.Request) bool {
		aborted = aborted || r.Method == http.MethodDelete && r.URL.Query().Has("uploadId")
		return r.URL.Query().Get("partNumber") == "3" && refuse(w, http.StatusForbidden, "AccessDenied")
	}
	if err := send(); !errors.Is(err, fs.ErrPermission) || !aborted {
		t.Errorf("got %v; aborted: %t", err, aborted)
	}
}
