package main

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/pipeline/cluster"
)

// serverFlags say how to reach Temporal. They have the names of the temporal program's flags,
// and as there they outrank the TEMPORAL_* variables, which outrank the profile.
type serverFlags struct {
	load      envconfig.LoadClientConfigProfileOptions
	given     envconfig.ClientConfigProfile
	tls       envconfig.ClientConfigTLS
	useTLS    bool
	taskQueue string
}

func addServerFlags(root *cobra.Command) *serverFlags {
	f := new(serverFlags)
	flags := root.PersistentFlags()
	flags.StringVar(&f.given.Address, "address", "",
		"the Temporal server's `HOST:PORT` (default: $TEMPORAL_ADDRESS, or localhost:7233)")
	flags.StringVar(&f.given.Namespace, "namespace", "", "the Temporal `NAMESPACE` (default: $TEMPORAL_NAMESPACE, or default)")
	flags.StringVar(&f.taskQueue, "task-queue", cluster.DefaultTaskQueue, "the task `QUEUE` that workers and submitters share")
	flags.StringVar(&f.given.APIKey, "api-key", "", "the API `KEY`, which turns TLS on (safer in $TEMPORAL_API_KEY)")
	flags.BoolVar(&f.useTLS, "tls", false, "use TLS, as any other TLS flag implies; --tls=false turns it off")
	flags.StringVar(&f.tls.ClientCertPath, "tls-cert-path", "", "the client certificate's `FILE`")
	flags.StringVar(&f.tls.ClientKeyPath, "tls-key-path", "", "the client key's `FILE`")
	flags.StringVar(&f.tls.ServerCACertPath, "tls-ca-path", "",
		"the `FILE` of the authority that signed the server's certificate")
	flags.StringVar(&f.tls.ServerName, "tls-server-name", "", "the `NAME` to expect in the server's certificate")
	flags.StringVar(&f.load.ConfigFilePath, "config-file", "", "Temporal's TOML `FILE` of profiles")
	flags.StringVar(&f.load.ConfigFileProfile, "profile", "", "the `PROFILE` in that file")
	return f
}

// profile returns the settings that hold, whether flags, variables or the file gave them.
func (f *serverFlags) profile(cmd *cobra.Command) (envconfig.ClientConfigProfile, error) {
	profile, err := envconfig.LoadClientConfigProfile(f.load)
	if err != nil {
		return profile, err
	}
	profile.Address = cmp.Or(f.given.Address, profile.Address, client.DefaultHostPort)
	profile.Namespace = cmp.Or(f.given.Namespace, profile.Namespace, client.DefaultNamespace)
	profile.APIKey = cmp.Or(f.given.APIKey, profile.APIKey)
	stated := cmd.Flags().Changed("tls")
	if stated || f.tls.ClientCertPath+f.tls.ClientKeyPath+f.tls.ServerCACertPath+f.tls.ServerName != "" {
		tls := cmp.Or(profile.TLS, new(envconfig.ClientConfigTLS))
		override := func(path *string, data *[]byte, given string) {
			if given != "" {
				*path, *data = given, nil
			}
		}
		override(&tls.ClientCertPath, &tls.ClientCertData, f.tls.ClientCertPath)
		override(&tls.ClientKeyPath, &tls.ClientKeyData, f.tls.ClientKeyPath)
		override(&tls.ServerCACertPath, &tls.ServerCACertData, f.tls.ServerCACertPath)
		tls.ServerName = cmp.Or(f.tls.ServerName, tls.ServerName)
		tls.Disabled = stated && !f.useTLS
		profile.TLS = tls
	}
	return profile, nil
}

func (f *serverFlags) options(cmd *cobra.Command) (client.Options, error) {
	profile, err := f.profile(cmd)
	if err != nil {
		return client.Options{}, err
	}
	return profile.ToClientOptions(envconfig.ToClientOptionsRequest{})
}

// forTemporal returns the flags with which the temporal program reaches the same namespace, also from
// another shell and folder. They hold no secret: a key that was given as a flag becomes a placeholder.
func (f *serverFlags) forTemporal(cmd *cobra.Command) (string, error) {
	profile, err := f.profile(cmd)
	if err != nil {
		return "", err
	}
	var words []string
	add := func(flag, value string) {
		if value != "" {
			words = append(words, flag, value)
		}
	}
	addPath := func(flag, path string) {
		if absolute, err := filepath.Abs(path); path != "" && err == nil {
			path = absolute
		}
		add(flag, path)
	}
	add("--address", profile.Address)
	add("--namespace", profile.Namespace)
	addPath("--config-file", cmp.Or(f.load.ConfigFilePath, os.Getenv("TEMPORAL_CONFIG_FILE")))
	add("--profile", cmp.Or(f.load.ConfigFileProfile, os.Getenv("TEMPORAL_PROFILE")))
	if tls := profile.TLS; tls != nil && tls.Disabled {
		words = append(words, "--tls=false")
	} else if tls != nil {
		words = append(words, "--tls")
		addPath("--tls-cert-path", tls.ClientCertPath)
		addPath("--tls-key-path", tls.ClientKeyPath)
		addPath("--tls-ca-path", tls.ServerCACertPath)
		add("--tls-server-name", tls.ServerName)
	}
	if f.given.APIKey != "" {
		add("--api-key", "YOUR_KEY")
	}
	return human.ShellWords(words...), nil
}

// dial connects, and has the SDK's messages of that level and above printed.
func (f *serverFlags) dial(cmd *cobra.Command, level slog.Level) (client.Client, error) {
	options, err := f.options(cmd)
	if err != nil {
		return nil, err
	}
	handler := slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level})
	options.Logger = log.NewStructuredLogger(slog.New(handler))
	c, err := client.DialContext(cmd.Context(), options)
	if err != nil {
		return nil, fmt.Errorf("cannot reach a Temporal server at %s (see --address): %w", options.HostPort, err)
	}
	return c, nil
}
