// Package child answers one request in a child process of the same program, under caps on memory and CPU time. So input
// that somebody else chooses can neither exhaust nor crash the parent.
//
// The child has an empty environment. What it writes to standard error is dropped, since a panic may quote the input.
package child

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"
)

// flag makes the program a child. A program that lacks a call of [Serve] refuses it, and so starts no children of its own.
const flag = "--internal-child"

// The exit statuses of a child that did not answer.
const (
	exitCrashed = 2 // The Go runtime's, after a panic or when the kernel refuses it memory.
	exitMemory  = 3
	exitCPU     = 4
	exitReply   = 5
)

// The errors that the same request would meet again.
var (
	ErrCrashed = errors.New("the child process crashed")
	ErrMemory  = errors.New("the child process ran out of memory")
	ErrCPU     = errors.New("the child process ran out of CPU time")
	ErrReply   = errors.New("the child process's reply is too large")
)

// A Budget is what a child may use. Memory and Reply are in bytes.
type Budget struct {
	Memory, Reply int64
	CPU           time.Duration
}

// Run starts a child, and returns what the function given to [Serve] answers there. It takes the CPU time that the child used
// off the budget, so that several children can share one. The child is killed when the context ends.
func Run[Reply, Request any](ctx context.Context, budget *Budget, request Request) (reply Reply, err error) {
	var input, output bytes.Buffer
	encoder := gob.NewEncoder(&input)
	if err := errors.Join(encoder.Encode(budget), encoder.Encode(request)); err != nil {
		return reply, err
	}
	program, err := executable()
	if err != nil {
		return reply, err
	}
	cmd := exec.CommandContext(ctx, program, flag) //nolint:gosec // It is this program.
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = []string{}, &input, &cappedWriter{&output, budget.Reply}, io.Discard
	err = cmd.Run()
	if cmd.ProcessState == nil {
		return reply, fmt.Errorf("starting a child process: %w", err)
	}
	budget.CPU -= cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	switch status := cmd.ProcessState.ExitCode(); {
	case status == exitCrashed:
		return reply, ErrCrashed
	case status == exitMemory:
		return reply, ErrMemory
	case status == exitCPU:
		return reply, ErrCPU
	case status == exitReply:
		return reply, ErrReply
	case err != nil:
		return reply, fmt.Errorf("the child process was stopped: %w", err)
	case json.Unmarshal(output.Bytes(), &reply) != nil:
		return reply, ErrCrashed
	}
	return reply, nil
}

// A cappedWriter keeps the parent safe from a child that does not keep to its budget.
type cappedWriter struct {
	to   io.Writer
	left int64
}

func (w *cappedWriter) Write(p []byte) (int, error) {
	if w.left -= int64(len(p)); w.left < 0 {
		return 0, ErrReply
	}
	return w.to.Write(p)
}
