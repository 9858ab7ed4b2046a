package sandbox

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
)

// A Visit is a test's use of wobump-sandbox run. Like a person, it knows the sandbox only by what that has printed.
type Visit struct {
	*Process
}

// Enter returns once a process of wobump-sandbox run has printed its guide.
func Enter(ctx context.Context, p *Process) (Visit, error) {
	p.timeout = samplePatience
	if _, err := p.AwaitLine(ctx, "Ctrl-C"); err != nil {
		return Visit{}, p.withLogTail(err)
	}
	return Visit{p}, nil
}

// Printed returns what a pattern's group matches in the guide, or "".
func (v Visit) Printed(pattern string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(v.Log()); match != nil {
		return match[1]
	}
	return ""
}

// Shell starts a line of shell in the sandbox's folder, which it reaches by the guide's own command.
func (v Visit) Shell(ctx context.Context, line string) (*Process, error) {
	script := v.Printed(`(?m)^ +(cd .+)`) + " || exit\n" + line
	return Spawn(ctx, filepath.Dir(v.LogFile), []string{"PATH=" + os.Getenv("PATH")}, "sh", "-c", script)
}
