// Package cli runs the scripts of testdata: the built wobump, against the built server and the stand-ins.
package cli

import (
	"errors"
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/wobump/wobump/test/built"
)

func TestMain(m *testing.M) {
	// These tests mostly wait, so the number of cores is the wrong default. -parallel still wins.
	if err := flag.Set("test.parallel", "12"); err != nil {
		log.Fatal(err)
	}
	built.Main(m, "../..", "wobump")
}

func TestScripts(t *testing.T) {
	binDir := filepath.Dir(built.Binary(t, "wobump"))
	project, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", binDir+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("BIN", binDir)
			env.Setenv("PROJECT", project)
			env.Setenv("ESCAPES", "\x1b]0;owned\a \u009b2J")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":      positive(exits),
			"terminal":   positive(terminal),
			"capture":    positive(capture),
			"sandbox":    positive(openSandbox),
			"serve":      positive(serve),
			"change":     positive(change),
			"await":      positive(await),
			"await-code": positive(awaitCode),
			"workspace":  positive(inWorkspace),
			"halt":       positive(halt),
			"authority":  positive(authority),
			"upload":     positive(upload),
			"outage":     positive(outage),
			"calls":      positive(calls),
			"gateway":    positive(openGateway),
		},
	})
}

// positive refuses a "!" before a command that has no use for one.
func positive(run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		run(ts, args)
	}
}

// exits STATUS PROGRAM ARGS... is exec, for a program that must end with just that status.
func exits(ts *testscript.TestScript, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", status, args[0])
	}
}

// capture NAME PATTERN sets a variable to the pattern's first group in the last standard output.
func capture(ts *testscript.TestScript, args []string) {
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("standard output has no %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}
