package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	// waitTimeout bounds every wait, so that something that never happens is reported instead of hanging.
	waitTimeout  = 30 * time.Second
	pollInterval = 50 * time.Millisecond
	// stopGrace is the time from SIGTERM to SIGKILL.
	stopGrace = 10 * time.Second
)

// A Process is a child whose output goes to a file.
type Process struct {
	// LogFile has both its standard output and its standard error.
	LogFile string

	name      string
	timeout   time.Duration
	cmd       *exec.Cmd
	terminate context.CancelFunc
	exited    chan struct{}
}

// Spawn starts a program with env as its whole environment and its log in logDir. The end of ctx
// tells it to stop; [Process.Stop] also waits for that.
func Spawn(ctx context.Context, logDir string, env []string, program string, args ...string) (*Process, error) {
	name := filepath.Base(program)
	log, err := os.CreateTemp(logDir, name+"-*.log")
	if err != nil {
		return nil, fmt.Errorf("creating the log of %s: %w", name, err)
	}
	defer log.Close()

	ctx, terminate := context.WithCancel(ctx)
	cmd := exec.CommandContext(ctx, program, args...) //nolint:gosec // The user names the program.
	cmd.Env = append([]string{}, env...)              // Nil would inherit ours.
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = stopGrace
	if err := cmd.Start(); err != nil {
		terminate()
		return nil, fmt.Errorf("starting %s: %w", name, err)
	}
	p := &Process{LogFile: log.Name(), name: name, timeout: waitTimeout, cmd: cmd, terminate: terminate, exited: make(chan struct{})}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // ProcessState says how it ended.
	}()
	return p, nil
}

// PID returns the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Signal sends the process a signal.
func (p *Process) Signal(signal os.Signal) error { return p.cmd.Process.Signal(signal) }

// Stop ends the process, by force if SIGTERM does not, and returns once it has gone.
func (p *Process) Stop() {
	p.terminate()
	<-p.exited
}

// Wait returns the exit status once there is one. It is -1 if a signal killed the process.
func (p *Process) Wait(ctx context.Context) (int, error) {
	select {
	case <-p.exited:
		return p.cmd.ProcessState.ExitCode(), nil
	case <-ctx.Done():
		return 0, fmt.Errorf("waiting for %s to exit: %w", p.name, ctx.Err())
	}
}

// Log returns all that the process has written, or else why that cannot be read.
func (p *Process) Log() string {
	text, err := os.ReadFile(p.LogFile)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// AwaitLine returns the first whole line of the log that contains text, once there is one.
func (p *Process) AwaitLine(ctx context.Context, text string) (line string, err error) {
	err = p.Await(ctx, text+" in the log", func() (found bool, _ error) {
		line, found = firstLine(p.Log(), text)
		return found, nil
	})
	return line, err
}

// firstLine returns the first whole line of a log that contains text.
func firstLine(log, text string) (string, bool) {
	for line := range strings.Lines(log) {
		if strings.Contains(line, text) && strings.HasSuffix(line, "\n") {
			return line, true
		}
	}
	return "", false
}

// Await polls until something has happened. It gives up, naming what it waited for, when the
// condition fails, the process exits, ctx ends or the time runs out.
func (p *Process) Await(ctx context.Context, what string, happened func() (bool, error)) error {
	err := poll(ctx, p.timeout, func() (bool, error) {
		// Check for the exit first, so that the condition still sees the last thing that the process did.
		gone := p.HasExited()
		ok, err := happened()
		if err == nil && !ok && gone {
			return false, p.exitError()
		}
		return ok, err
	})
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return nil
}

func poll(ctx context.Context, timeout time.Duration, happened func() (bool, error)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it did not happen within %s", timeout))
	defer cancel()
	for {
		if ok, err := happened(); ok || err != nil {
			return err
		}
		select {
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// HasExited reports whether the process has ended.
func (p *Process) HasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *Process) exitError() error {
	return fmt.Errorf("%s has ended (%s)", p.name, p.cmd.ProcessState)
}

// withLogTail adds the end of the process's log to an error, because the log is deleted with the sandbox.
func (p *Process) withLogTail(err error) error {
	const tailLines = 12
	log := strings.TrimSpace(p.Log())
	if log == "" {
		return fmt.Errorf("%w\n\nThe log of %s is empty", err, p.name)
	}
	lines := strings.Split(log, "\n")
	return fmt.Errorf("%w\n\nThe end of the log of %s:\n  %s", err, p.name, strings.Join(lines[max(0, len(lines)-tailLines):], "\n  "))
}
