// Package s3store is the side of package store that keeps files in S3. A program reads s3:// names only if it imports it.
//
// A file is gathered and sent in one request (folder.go), so it appears whole. A folder is locked by [store.Lease].
package s3store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/boardmill/boardmill/internal/store"
)

const (
	scheme = store.S3Scheme
	// firstRegion is where AWS is asked first if no region is set. Its answer names the right one.
	firstRegion = "us-east-1"
	// requestTries is how often the SDK tries a request, unless the user says otherwise.
	// transferTries is how often a download is tried that breaks off after its answer has begun.
	requestTries  = 10
	transferTries = 4
	// idleConnections is enough to reuse the connections of all the requests that are made ahead of a reader.
	idleConnections = 64
)

func init() { store.RegisterS3(openFolder, resolveObject) }

func splitURL(url string) (bucket, key string) {
	bucket, key, _ = strings.Cut(strings.TrimPrefix(url, scheme), "/")
	return bucket, key
}

// A Client talks to one endpoint, in each bucket's own region. A missing object is fs.ErrNotExist,
// and a refusal fs.ErrPermission.
type Client struct {
	api       *s3.Client
	anonymous bool
	regions   sync.Map // by bucket, for those that are not in the region of the settings
}

// Connect sets S3 up as AWS's own tools do: from the environment, the profile, or the machine's role.
func Connect(ctx context.Context) (*Client, error) {
	client := awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) {
		t.MaxIdleConnsPerHost = idleConnections
		t.ResponseHeaderTimeout = time.Minute
	})
	settings, err := config.LoadDefaultConfig(ctx,
		config.WithDefaultRegion(firstRegion), config.WithHTTPClient(client), config.WithLogger(logging.Nop{}))
	if err != nil {
		return nil, fmt.Errorf("the AWS settings: %w", err)
	}
	return newS3(ctx, settings)
}

// newS3 gets the credentials. The machine's role is the SDK's last resort, so if that fails, none are
// set up, and requests are anonymous, as public buckets allow. The failure of any other source is an error.
func newS3(ctx context.Context, settings aws.Config) (*Client, error) {
	c := &Client{}
	if _, err := settings.Credentials.Retrieve(ctx); err != nil {
		if !aws.IsCredentialsProvider(settings.Credentials, (*ec2rolecreds.Provider)(nil)) {
			// The cause is not wrapped: a missing token file must not pass for a missing object.
			return nil, fmt.Errorf("no AWS credentials: %s", err.Error())
		}
		c.anonymous = true
		settings.Credentials = aws.AnonymousCredentials{}
	}
	c.api = s3.NewFromConfig(settings, func(o *s3.Options) {
		// Other makers' servers seldom have a host for each bucket, or know AWS's newer checksums.
		o.UsePathStyle = o.BaseEndpoint != nil
		o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
		o.Retryer = retry.NewStandard(func(r *retry.StandardOptions) {
			r.MaxAttempts = cmp.Or(settings.RetryMaxAttempts, requestTries)
			r.MaxBackoff = time.Second
			r.RateLimiter = ratelimit.None
		})
	})
	return c, nil
}

// inRegion is the option of a request that sends it to its bucket's region.
type inRegion = func(*s3.Options)

// send makes a request in the bucket's region. The SDK follows no bucket to another one, so after
// an answer that may mean a wrong region, send asks for the right one and calls do again.
func (c *Client) send(ctx context.Context, bucket string, do func(inRegion) error) error {
	tried := c.api.Options().Region
	if known, ok := c.regions.Load(bucket); ok {
		tried = known.(string)
	}
	err := do(func(o *s3.Options) { o.Region = tried })
	if status := statusOf(err); status == http.StatusMovedPermanently || status == http.StatusBadRequest {
		if region := c.regionOf(ctx, bucket); region != "" && region != tried {
			c.regions.Store(bucket, region)
			err = do(func(o *s3.Options) { o.Region = region })
		}
	}
	return c.explain(err)
}

// regionOf needs no right, since even a refusal names the region. It returns "" if the server names none.
func (c *Client) regionOf(ctx context.Context, bucket string) string {
	answer, err := c.api.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &bucket})
	if err == nil {
		return aws.ToString(answer.BucketRegion)
	}
	if refusal, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		return refusal.Response.Header.Get("X-Amz-Bucket-Region")
	}
	return ""
}

// statusOf returns the HTTP status of a failed request, or 0 if there was no answer.
func statusOf(err error) int {
	if answer, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		return answer.HTTPStatusCode()
	}
	return 0
}

// explain turns the server's answers into fs.ErrNotExist and fs.ErrPermission where those apply.
func (c *Client) explain(err error) error {
	answer, answered := errors.AsType[smithy.APIError](err)
	switch {
	case !answered:
		return err
	case answer.ErrorCode() == "NoSuchKey", answer.ErrorCode() == "NotFound":
		return fs.ErrNotExist
	case answer.ErrorCode() == "NoSuchBucket":
		return errors.New("no such bucket")
	case statusOf(err) != http.StatusForbidden:
		return err
	case c.anonymous:
		return fmt.Errorf("%w (%s); no AWS credentials are set up, so the request was anonymous", fs.ErrPermission, answer.ErrorCode())
	default:
		return fmt.Errorf("%w (%s); check the bucket's policy and your AWS credentials", fs.ErrPermission, answer.ErrorCode())
	}
}

func tagOf(etag *string) string { return strings.Trim(aws.ToString(etag), `"`) }

// list returns the objects whose keys start with a prefix, each named by its key. It leaves out the
// markers that stand for folders.
func (c *Client) list(ctx context.Context, bucket, prefix string) (objects []store.Entry, err error) {
	err = c.send(ctx, bucket, func(region inRegion) error {
		objects = nil
		for pages := s3.NewListObjectsV2Paginator(c.api, &s3.ListObjectsV2Input{Bucket: &bucket, Prefix: &prefix}); pages.HasMorePages(); {
			page, err := pages.NextPage(ctx, region)
			if err != nil {
				return err
			}
			for _, o := range page.Contents {
				if key := aws.ToString(o.Key); !strings.HasSuffix(key, "/") {
					objects = append(objects, store.Entry{Name: key, Size: aws.ToInt64(o.Size), Tag: tagOf(o.ETag)})
				}
			}
		}
		return nil
	})
	return objects, err
}

// read sends a request for one object. S3 admits that an object is missing only to those who may list
// the bucket, and a right to list one prefix may not count. So a refusal is checked against the listing,
// whose answer also gives the reason that the answer to a HEAD lacks, such as an expired token.
func (c *Client) read(ctx context.Context, bucket, key string, do func(inRegion) error) error {
	err := c.send(ctx, bucket, do)
	if !errors.Is(err, fs.ErrPermission) && statusOf(err) != http.StatusBadRequest {
		return err
	}
	err = c.send(ctx, bucket, func(region inRegion) error {
		// A key comes before all others that start with it.
		first, err := c.api.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &bucket, Prefix: &key, MaxKeys: aws.Int32(1)}, region)
		if err == nil && (len(first.Contents) == 0 || aws.ToString(first.Contents[0].Key) != key) {
			return fs.ErrNotExist
		}
		return err
	})
	if err != nil {
		return err
	}
	// Another run may have written it between the two requests.
	return c.send(ctx, bucket, do)
}

func (c *Client) get(ctx context.Context, request *s3.GetObjectInput) (answer *s3.GetObjectOutput, err error) {
	err = c.read(ctx, *request.Bucket, *request.Key, func(region inRegion) (err error) {
		answer, err = c.api.GetObject(ctx, request, region)
		return err
	})
	return answer, err
}

// stat describes an object. The empty one by which some servers show a folder counts as missing.
func (c *Client) stat(ctx context.Context, bucket, key string) (o object, err error) {
	err = c.read(ctx, bucket, key, func(region inRegion) error {
		head, err := c.api.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &bucket, Key: &key}, region)
		if err != nil {
			return err
		}
		o = object{c, bucket, key, tagOf(head.ETag), aws.ToInt64(head.ContentLength)}
		if o.size == 0 && (o.etag == "" || strings.Contains(aws.ToString(head.ContentType), "directory")) {
			return fs.ErrNotExist
		}
		return nil
	})
	return o, err
}

// Find returns the object at a URL, or else all objects below it in the order of their keys.
// Each is named by its URL.
func (c *Client) Find(ctx context.Context, url string) ([]store.Entry, error) {
	bucket, key := splitURL(url)
	asObject := fs.ErrNotExist
	if key != "" && !strings.HasSuffix(key, "/") {
		var o object
		o, asObject = c.stat(ctx, bucket, key)
		if asObject == nil {
			return []store.Entry{{Name: url, Size: o.size, Tag: o.etag}}, nil
		}
		// A policy for "corpus/*" does not cover the key "corpus" itself, so a refusal is not the end.
		if !errors.Is(asObject, fs.ErrNotExist) && !errors.Is(asObject, fs.ErrPermission) {
			return nil, asObject
		}
		key += "/"
	}
	objects, err := c.list(ctx, bucket, key)
	switch {
	case err != nil:
		return nil, err
	case len(objects) == 0 && errors.Is(asObject, fs.ErrPermission):
		return nil, fmt.Errorf("there is no such folder, and as an object: %w", asObject)
	case len(objects) == 0 && key != "":
		return nil, errors.New("no such object or folder")
	}
	for i := range objects {
		objects[i].Name = scheme + bucket + "/" + objects[i].Name
	}
	return objects, nil
}
