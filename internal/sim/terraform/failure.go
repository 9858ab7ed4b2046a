package terraform

import (
	"errors"
	"fmt"
	"strings"
)

// A failure is a command that did not succeed.
type failure struct {
	command        string
	err            error
	stdout, stderr string
}

// Error quotes the diagnostics, which -json moves to the standard output.
func (f *failure) Error() string {
	diagnostics := []string{strings.TrimSpace(f.stderr)}
	for line := range strings.Lines(f.stdout) {
		if strings.HasPrefix(line, `{"@level":"error"`) {
			diagnostics = append(diagnostics, line)
		}
	}
	return fmt.Sprintf("%s: %v\n%s", f.command, f.err, strings.Join(diagnostics, ""))
}

func (f *failure) Unwrap() error { return f.err }

// LogOf returns all that the command wrote whose failure err is, or nothing if no command has failed.
func LogOf(err error) string {
	if f, ok := errors.AsType[*failure](err); ok {
		return f.stdout + f.stderr
	}
	return ""
}
