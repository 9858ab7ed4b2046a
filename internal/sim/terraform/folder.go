// Package terraform runs the real Terraform, or OpenTofu, as HCP Terraform's workers do.
//
// A command inherits no environment variable, and takes providers only from a folder. Its HTTP
// requests beyond loopback go to the proxy that its [Spec] names, or fail.
package terraform

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// localBackend takes the place of a cloud block.
	localBackend = "terraform {\n  backend \"local\" {}\n}\n"
	// noProxy is an address at which nothing can listen.
	noProxy = "http://127.0.0.1:0"
	// stopGrace is the time from an interrupt to a kill.
	stopGrace = 20 * time.Second
)

// A Spec says what runs a configuration.
type Spec struct {
	Program   string // terraform or tofu, with its path
	Providers string // a filesystem mirror
	Source    string // the folder of the configuration, which is left as it is
	Dir       string // where its copy goes, with the state, the plans and the logs

	// Proxy and CAFile lead to the stand-ins. Without them, every request fails.
	Proxy, CAFile string
}

// A Folder is an initialised copy of a configuration. It runs one command at a time.
type Folder struct {
	// Dir has the state, and for each plan NAME.tfplan, NAME.json and the logs.
	Dir string

	program string
	env     []string
	schemas atomic.Pointer[[]byte] // kept, since azurerm takes seconds to give its own

	editing sync.Mutex        // is held while a command depends on files
	files   map[string]string // the configuration, by path

	running sync.Mutex
	closed  context.Context
	close   context.CancelFunc
}

// Init copies a configuration and runs terraform init.
func Init(ctx context.Context, spec Spec) (*Folder, error) {
	if _, err := os.Stat(spec.Program); err != nil {
		return nil, fmt.Errorf("%w; make demo-real and make test-full install it", err)
	}
	f, err := newFolder(spec)
	if err != nil {
		return nil, fmt.Errorf("copying %s: %w", spec.Source, err)
	}
	if _, err := f.run(ctx, nil, "init", "-no-color"); err != nil {
		return nil, err
	}
	return f, nil
}

func newFolder(spec Spec) (*Folder, error) {
	// Commands run in the copy, where a relative path would mean something else.
	for _, path := range []*string{&spec.Program, &spec.Providers, &spec.Dir} {
		var err error
		if *path, err = filepath.Abs(*path); err != nil {
			return nil, err
		}
	}
	spec.Proxy = cmp.Or(spec.Proxy, noProxy)
	settings := filepath.Join(spec.Dir, "cli.tfrc")
	f := &Folder{Dir: spec.Dir, program: spec.Program, env: []string{
		"HOME=" + spec.Dir, "TF_CLI_CONFIG_FILE=" + settings, "TF_INPUT=0", "TF_IN_AUTOMATION=1", "CHECKPOINT_DISABLE=1",
		"HTTPS_PROXY=" + spec.Proxy, "HTTP_PROXY=" + spec.Proxy, "NO_PROXY=", "no_proxy=", "SSL_CERT_FILE=" + spec.CAFile,
	}}
	f.closed, f.close = context.WithCancel(context.Background())
	files, err := ReadFiles(os.DirFS(spec.Source))
	if err != nil {
		return nil, err
	}
	if err := f.checkOut(files); err != nil {
		return nil, err
	}
	mirror := fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", spec.Providers)
	return f, errors.Join(f.write(filepath.Base(settings), mirror), f.write("zzz_backend_override.tf", localBackend))
}

// Version names the program and its version, as "Terraform v1.11.4".
func (f *Folder) Version(ctx context.Context) (string, error) {
	out, err := f.run(ctx, nil, "version")
	line, _, _ := strings.Cut(string(out), "\n")
	return line, err
}

// Validate runs terraform validate. A warning is an error.
func (f *Folder) Validate(ctx context.Context) error {
	out, err := f.run(ctx, nil, "validate", "-no-color")
	if err == nil && bytes.Contains(out, []byte("Warning:")) {
		return fmt.Errorf("validate:\n%s", out)
	}
	return err
}

// Test runs terraform test. A warning is an error, and so is finding no test.
func (f *Folder) Test(ctx context.Context) error {
	// A provider whose mock is missing must not look for a real credential.
	out, err := f.run(ctx, []string{"ARM_USE_CLI=false", "ARM_USE_MSI=false"}, "test", "-no-color")
	if err != nil || bytes.Contains(out, []byte("Warning:")) || bytes.Contains(out, []byte(" 0 passed")) {
		return errors.Join(fmt.Errorf("test:\n%s", out), err)
	}
	return nil
}

// CheckFormat runs terraform fmt -check on a folder and those inside it. It needs no provider.
func CheckFormat(ctx context.Context, program, dir string) error {
	cmd := exec.CommandContext(ctx, program, "fmt", "-no-color", "-check", "-recursive", dir) //nolint:gosec // The user names the program.
	cmd.Env = []string{"CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE=" + os.DevNull}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("terraform fmt -check: %w\n%s", err, out)
	}
	return nil
}

// Close interrupts the command that is running, waits for it, and refuses any other.
func (f *Folder) Close() {
	f.close()
	f.running.Lock()
	defer f.running.Unlock()
}

// run returns a command's standard output, also if it fails. The end of ctx is a Ctrl-C.
func (f *Folder) run(ctx context.Context, env []string, args ...string) ([]byte, error) {
	f.running.Lock()
	defer f.running.Unlock()
	if f.closed.Err() != nil {
		return nil, os.ErrClosed
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(f.closed, cancel)()

	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, f.program, args...) //nolint:gosec // The user names the program.
	cmd.Dir, cmd.Stdout, cmd.Stderr = f.Dir, &stdout, &stderr
	cmd.Env = slices.Concat(env, f.env) // The last wins, so no variable can get round the proxy.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = stopGrace
	if err := cmd.Run(); err != nil {
		return stdout.Bytes(), &failure{command: filepath.Base(f.program) + " " + args[0], err: err, stdout: stdout.String(), stderr: stderr.String()}
	}
	return stdout.Bytes(), nil
}
