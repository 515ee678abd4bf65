package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/internal/foldertest"
	"github.com/boardmill/boardmill/internal/human"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"boardmill-cluster": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", RequireExplicitExec: true})
}

func TestTheMainProgramDoesNotLinkTemporal(t *testing.T) {
	packages, err := exec.Command("go", "list", "-deps", "../boardmill").Output()
	if err != nil || !strings.Contains(string(packages), "/pipeline\n") || strings.Contains(string(packages), "temporal") {
		t.Errorf("%v\n%s", err, packages)
	}
}

func unsetTemporalVariables(t *testing.T) {
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "TEMPORAL_") {
			t.Setenv(name, "")
			_ = os.Unsetenv(name)
		}
	}
}

func TestAdviceRepeatsTheConnectionButNoKey(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	foldertest.Write(t, "t.toml", []byte("[profile.far]\naddress = '127.0.0.1:1'\nnamespace = 'a $b'\napi_key = 'secret'\n"))
	unsetTemporalVariables(t)
	t.Setenv("TEMPORAL_CONFIG_FILE", "t.toml")
	t.Setenv("TEMPORAL_PROFILE", "far")
	path := func(name string) string { return human.ShellWords(filepath.Join(dir, name)) }
	filed := "--address 127.0.0.1:1 --namespace 'a $b' --config-file " + path("t.toml") + " --profile far"
	for flags, want := range map[string]string{
		"":                             filed,
		"--api-key secret --tls=false": filed + " --tls=false --api-key YOUR_KEY",
		"--tls-ca-path ca.pem --tls-server-name inner": filed + " --tls --tls-ca-path " + path("ca.pem") + " --tls-server-name inner",
	} {
		cmd := new(cobra.Command)
		server := addServerFlags(cmd)
		check(t, cmd.ParseFlags(strings.Fields(flags)))
		if got, err := server.forTemporal(cmd); err != nil || got != want {
			t.Errorf("%q: got %s (%v), want %s", flags, got, err, want)
		}
	}
}

func TestFlagsOutrankVariablesWhichOutrankTheProfile(t *testing.T) {
	config := filepath.Join(t.TempDir(), "temporal.toml")
	foldertest.Write(t, config, []byte("[profile.default]\naddress = '127.0.0.1:1'\nnamespace = 'filed'\n"))
	unsetTemporalVariables(t)
	t.Setenv("TEMPORAL_CONFIG_FILE", config)
	t.Setenv("TEMPORAL_ADDRESS", "127.0.0.1:2")
	for _, c := range []struct {
		flags, address, serverName string
		tls, key                   bool
	}{
		{flags: "", address: "127.0.0.1:2"},
		{flags: "--address 127.0.0.1:3 --tls", address: "127.0.0.1:3", tls: true},
		{flags: "--tls-server-name inner", address: "127.0.0.1:2", serverName: "inner", tls: true},
		{flags: "--api-key k", address: "127.0.0.1:2", tls: true, key: true},
		{flags: "--api-key k --tls=false", address: "127.0.0.1:2", key: true},
	} {
		cmd := new(cobra.Command)
		server := addServerFlags(cmd)
		if err := cmd.ParseFlags(strings.Fields(c.flags)); err != nil {
			t.Fatal(err)
		}
		got, err := server.options(cmd)
		connection := got.ConnectionOptions
		// The SDK itself turns TLS on for an API key.
		tls := connection.TLS != nil || got.Credentials != nil && !connection.TLSDisabled
		if err != nil || got.HostPort != c.address || got.Namespace != "filed" || tls != c.tls || (got.Credentials != nil) != c.key ||
			c.serverName != "" && connection.TLS.ServerName != c.serverName {
			t.Errorf("%q: %v, %+v", c.flags, err, got)
		}
	}
}
