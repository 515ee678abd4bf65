// Package s3 reads inputs from S3 and keeps output folders there.
package s3

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

const (
	scheme = "s3://"
	// attempts is how often a transfer that breaks off is tried. The library itself retries a request that fails.
	attempts = 4
	// stall is how long a few megabytes may take before the connection is given up.
	stall = 2 * time.Minute
)

// IsURL reports whether a path is one in S3.
func IsURL(path string) bool { return strings.HasPrefix(path, scheme) }

// split returns the bucket and the key of a URL.
func split(path string) (bucket, key string) {
	bucket, key, _ = strings.Cut(strings.TrimPrefix(path, scheme), "/")
	return bucket, key
}

// A Client talks to one endpoint.
type Client struct{ core *minio.Core }

// Connect returns a Client that is set up by the AWS environment variables. It sends nothing yet.
func Connect() (*Client, error) {
	address := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"))
	endpoint, err := url.Parse(cmp.Or(address, "https://s3.amazonaws.com"))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" || strings.Trim(endpoint.Path, "/") != "" {
		return nil, fmt.Errorf("the S3 endpoint %q; expected http://HOST:PORT or https://HOST in AWS_ENDPOINT_URL", address)
	}
	secure := endpoint.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	transport.MaxIdleConnsPerHost = 64
	if bundle := os.Getenv("AWS_CA_BUNDLE"); bundle != "" && secure {
		certificates, err := os.ReadFile(bundle)
		if transport.TLSClientConfig.RootCAs = x509.NewCertPool(); err != nil || !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(certificates) {
			return nil, fmt.Errorf("no certificates in %s; expected a PEM file in AWS_CA_BUNDLE", bundle)
		}
	}
	options := &minio.Options{
		Creds:     credentials.NewChainCredentials(providers(address != "")),
		Secure:    secure,
		Transport: transport,
		Region:    cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
	}
	if tries := os.Getenv("AWS_MAX_ATTEMPTS"); tries != "" {
		if _, err := fmt.Sscan(tries, &options.MaxRetries); err != nil || options.MaxRetries < 1 {
			return nil, fmt.Errorf("%q in AWS_MAX_ATTEMPTS; expected a whole number from 1", tries)
		}
	}
	core, err := minio.NewCore(endpoint.Host, options)
	if err != nil {
		return nil, fmt.Errorf("the S3 endpoint %s: %w", endpoint, err)
	}
	return &Client{core}, nil
}

// providers lists where credentials are looked for. A machine's role is no use at another
// maker's endpoint, so it is asked for there only if the user says so.
func providers(ownEndpoint bool) []credentials.Provider {
	found := []credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}
	disabled := strings.ToLower(os.Getenv("AWS_EC2_METADATA_DISABLED"))
	hasRole := cmp.Or(os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE"), os.Getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"), os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI")) != ""
	if hasRole || disabled == "false" || disabled != "true" && !ownEndpoint {
		found = append(found, &credentials.IAM{})
	}
	return found
}

// explain puts the server's answers in the terms that callers look for.
func explain(err error) error {
	response, answered := errors.AsType[minio.ErrorResponse](err)
	switch {
	case !answered:
		return err
	case response.Code == minio.NoSuchKey:
		return fs.ErrNotExist
	case response.Code == minio.AccessDenied, response.Code == minio.InvalidAccessKeyID, response.Code == minio.SignatureDoesNotMatch:
		return fmt.Errorf("%w (%s); check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and the bucket's policy", fs.ErrPermission, response.Code)
	}
	return err
}

// list returns the objects below a prefix, page by page, without the markers that stand for folders.
func (c *Client) list(ctx context.Context, bucket, prefix string) ([]minio.ObjectInfo, error) {
	var objects []minio.ObjectInfo
	for object := range c.core.ListObjectsIter(ctx, bucket, minio.ListObjectsOptions{Prefix: prefix, Recursive: true}) {
		if object.Err != nil {
			return nil, explain(object.Err)
		}
		if !strings.HasSuffix(object.Key, "/") {
			objects = append(objects, minio.ObjectInfo{Key: object.Key, Size: object.Size, ETag: object.ETag})
		}
	}
	return objects, ctx.Err()
}
