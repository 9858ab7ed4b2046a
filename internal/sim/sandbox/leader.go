package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"syscall"
)

// Terms returns the epochs in which the process has led, and whether its log says that it still leads.
func (p *Process) Terms() (epochs []int64, leading bool) {
	for line := range strings.Lines(p.Log()) {
		var entry struct {
			Message string `json:"msg"`
			Epoch   int64  `json:"epoch"`
		}
		if !strings.Contains(line, `leading"`) || json.Unmarshal([]byte(line), &entry) != nil {
			continue
		}
		switch entry.Message {
		case "leading":
			epochs, leading = append(epochs, entry.Epoch), true
		case "no longer leading":
			leading = false
		}
	}
	return epochs, leading && !p.HasExited()
}

// Leader returns the server that leads, or nil. If several claim to, as a stalled one may, the highest epoch wins.
func Leader(servers ...*Server) (leader *Server) {
	var latest int64
	for _, s := range servers {
		if epochs, leading := s.Terms(); leading && epochs[len(epochs)-1] >= latest {
			leader, latest = s, epochs[len(epochs)-1]
		}
	}
	return leader
}

// StallWhen stops and resumes the process repeatedly, until caught reports true while it is stopped. It leaves the
// process stopped unless it returns an error.
func (p *Process) StallWhen(ctx context.Context, caught func() (bool, error)) error {
	err := poll(ctx, p.timeout, func() (bool, error) {
		if err := p.Signal(syscall.SIGSTOP); err != nil {
			return false, err
		}
		ok, err := caught()
		if ok && err == nil {
			return true, nil
		}
		return false, errors.Join(err, p.Signal(syscall.SIGCONT))
	})
	if err != nil {
		return fmt.Errorf("catching %s: %w", p.name, err)
	}
	return nil
}
