package cli

import (
	"context"
	"io"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
)

// terminal [NAME=VALUE...] wobump ARGS... runs it on a terminal of 80 columns, with only the server's
// address and token beside those variables. Standard output has all that it showed, whatever its status.
func terminal(ts *testscript.TestScript, args []string) {
	env := []string{"WOBUMP_SERVER=" + ts.Getenv("WOBUMP_SERVER"), "WOBUMP_API_TOKEN=" + ts.Getenv("WOBUMP_API_TOKEN")}
	for ; strings.Contains(args[0], "="); args = args[1:] {
		env = append(env, args[0])
	}
	cmd := exec.CommandContext(context.Background(), filepath.Join(ts.Getenv("BIN"), args[0]), args[1:]...)
	cmd.Env = env
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
	ts.Check(err)
	defer tty.Close()
	// Linux ends the reading of a terminal with an error.
	shown, _ := io.ReadAll(tty)
	_ = cmd.Wait()
	_, err = io.WriteString(ts.Stdout(), strings.ReplaceAll(string(shown), "\r\n", "\n"))
	ts.Check(err)
}
