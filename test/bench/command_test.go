package bench

import (
	"flag"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

var commandBinary = flag.String("cli", "../../bin/wobump", "the `binary` of the command to measure")

// An execution is a command that has ended. Its processor time includes that of its child processes.
type execution struct {
	output    string
	took, cpu time.Duration
}

// wobump runs the command in the scene's folder. It has the server's environment, and so reaches only the stand-ins.
func (s *scene) wobump(args string, exit int, env ...string) execution {
	s.b.Helper()
	return s.watchWobump(args, exit, func(int) {}, env...)
}

// watchWobump is wobump with a function that is called with the process's id once that has started.
func (s *scene) watchWobump(args string, exit int, watch func(pid int), env ...string) execution {
	s.b.Helper()
	program, err := filepath.Abs(*commandBinary)
	must(s.b, err)
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(session, program, strings.Fields(args)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.folder(), append(s.CommandEnv(), env...), &stdout, &stderr
	began := time.Now()
	must(s.b, cmd.Start())
	watch(cmd.Process.Pid)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exit {
		s.b.Fatalf("wobump %s: %v, want the status %d\n%.1000s\n%.1000s", args, err, exit, &stdout, &stderr)
	}
	return execution{stdout.String(), time.Since(began), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
}
