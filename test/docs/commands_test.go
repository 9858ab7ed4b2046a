package docs

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/sim/sandbox"
	"github.com/wobump/wobump/test/built"
)

var update = flag.Bool("update", false, "write the real output into each console block that differs")

// TestCommandsPrintWhatThePagesShow runs the commands of every console block. A page that changes something
// gets a new sandbox, as its reader does. The other pages share one.
func TestCommandsPrintWhatThePagesShow(t *testing.T) {
	pages, groups := markdown(t), map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		switch shown := examples(pages[name]); {
		case slices.ContainsFunc(shown, example.changesSomething):
			groups[name] = []string{name}
		case len(shown) > 0:
			groups["read only"] = append(groups["read only"], name)
		}
	}
	if len(groups) == 0 {
		t.Fatal("no page has a console block")
	}
	// The sandboxes mostly wait, so more of them run at once than t.Parallel would allow.
	var running sync.WaitGroup
	slots := make(chan struct{}, 5)
	for group, names := range groups {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			t.Run(group, func(t *testing.T) {
				visit := enterSandbox(t)
				for _, name := range names {
					(&reader{t: t, visit: visit, ids: map[string]string{}}).follow(name, pages[name])
				}
			})
		})
	}
	running.Wait()
}

func enterSandbox(t *testing.T) sandbox.Visit {
	t.Helper()
	env := []string{"TMPDIR=" + t.TempDir()}
	p, err := sandbox.Spawn(t.Context(), t.TempDir(), env, built.Binary(t, "sandbox"), "run", "--server", built.Binary(t, "server"))
	must(t, err)
	t.Cleanup(p.Stop)
	visit, err := sandbox.Enter(t.Context(), p)
	must(t, err)
	return visit
}

// A reader types one page's commands into a sandbox.
type reader struct {
	t     *testing.T
	visit sandbox.Visit
	// ids has the sandbox's id for each that the page has shown so far.
	ids map[string]string
	// status is that of the last command, for a page that shows it with echo $?.
	status int
	// changed is set once the page has changed something in the sandbox.
	changed bool
}

func (r *reader) follow(name, page string) {
	var rewritten strings.Builder
	done := 0
	for _, e := range examples(page) {
		got := r.await(e)
		ids, ok := e.match(got)
		switch {
		case ok:
			maps.Copy(r.ids, ids)
		case *update:
			maps.Copy(r.ids, pair(id.FindAllString(e.output, -1), id.FindAllString(got, -1)))
			for shown, actual := range r.ids {
				got = strings.ReplaceAll(got, actual, shown)
			}
			rewritten.WriteString(page[done:e.start] + wrapped(got))
			done = e.end
		default:
			r.t.Errorf("%s:%d: the page shows\n$ %s\n%s\nbut the command printed\n%s\nIf that is right, run go test ./test/docs -update",
				name, strings.Count(page[:e.start], "\n"), e.command, e.output, got)
			return
		}
	}
	if done > 0 {
		must(r.t, os.WriteFile(filepath.Join(root, name), []byte(rewritten.String()+page[done:]), 0o600))
	}
}

// await returns a command's output. After a change the server works in the background, so a command that only reads is
// then repeated until it prints what the page shows, or the time is up.
func (r *reader) await(e example) (got string) {
	r.changed = r.changed || e.changesSomething()
	repeatable := r.changed && !e.changesSomething() && !strings.Contains(e.command, "$?")
	ctx, cancel := context.WithTimeout(r.t.Context(), 40*time.Second)
	defer cancel()
	// The caller reports an output that never came.
	_ = r.visit.Await(ctx, e.command, func() (bool, error) {
		got = r.run(e.command)
		_, ok := e.match(got)
		return ok || !repeatable, nil
	})
	return got
}

func (r *reader) run(command string) string {
	for shown, actual := range r.ids {
		command = strings.ReplaceAll(command, shown, actual)
	}
	p, err := r.visit.Shell(r.t.Context(), fmt.Sprintf("(exit %d)\n%s", r.status, command))
	must(r.t, err)
	r.status, err = p.Wait(r.t.Context())
	must(r.t, err)
	return progress.ReplaceAllString(p.Log(), "")
}

// progress matches the lines that a command prints only if it takes a while.
var progress = regexp.MustCompile(`(?m)^.*: \d+ of \d+ after \S+\n`)
