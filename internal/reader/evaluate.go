package reader

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/wobump/wobump/internal/archive"
	"github.com/wobump/wobump/internal/child"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/scan"
)

// A request is all that the child process is given.
type request struct {
	Inputs code.Inputs
	Root   *archive.Archive
	Calls  map[code.ModuleCall]installed
	// Archives are the modules', by name. Several calls may share one.
	Archives map[string]*archive.Archive
	// Review asks for all of a [Review], and not only for its reading.
	Review bool
}

// installed says where the code of a module call lies, or why it is unread.
type installed struct{ Name, Dir, Unread string }

// An answer is final only if it wants no more modules.
type answer struct {
	Review
	Wanted []code.ModuleCall
}

func unreadf(format string, args ...any) answer {
	return answer{Review: notRead(fmt.Sprintf(format, args...))}
}

// ServeChild returns at once unless a [Reader] started this process. It then evaluates the code, and exits. It is the
// first call in main, and in the TestMain of a test that reads code.
func ServeChild() { child.Serve(evaluate) }

func evaluate(r request) answer {
	root, err := r.Root.FS()
	files := map[string]fs.FS{}
	for name, a := range r.Archives {
		if err == nil {
			files[name], err = a.FS()
		}
	}
	if err != nil {
		return unreadf("wobump did not read the code, because a path in it is too long. List that file in .terraformignore.")
	}
	modules := map[code.ModuleCall]scan.Installed{}
	for call, m := range r.Calls {
		modules[call] = scan.Installed{Name: m.Name, Files: files[m.Name], Dir: m.Dir, Unread: m.Unread}
	}
	reading, wanted := scan.Workspace(root, r.Inputs, modules)
	if r.Review && len(wanted) == 0 && reading.Unread == "" {
		return answer{Review: review(scan.Archive(root, r.Inputs, modules), reading)}
	}
	return answer{Review{Reading: reading}, wanted}
}

func (r *Reader) evaluateInChild(ctx context.Context, budget *child.Budget, asked request) (answer, error) {
	const remedy = " For details, check out the code and run wobump scan DIR. Or split the workspace."
	if r.evaluating.Acquire(ctx, 1) != nil {
		return answer{}, &remote.Failure{Cause: "waiting to evaluate the code: the call was canceled"}
	}
	defer r.evaluating.Release(1)
	ctx, cancel := context.WithTimeout(ctx, evaluationTime)
	defer cancel()
	a, err := child.Run[answer](ctx, budget, asked)
	switch {
	case errors.Is(err, child.ErrMemory):
		return unreadf("The code takes more than %d MiB of memory to evaluate."+remedy, maxMemory>>20), nil
	case errors.Is(err, child.ErrCPU):
		return unreadf("The code takes more than %v of CPU time to evaluate."+remedy, maxCPU), nil
	case errors.Is(err, child.ErrReply):
		return unreadf("The list of the code's uses is larger than %d MiB."+remedy, maxReading>>20), nil
	case errors.Is(err, child.ErrCrashed):
		return unreadf("The evaluation of the code crashed, probably because it ran out of memory." + remedy), nil
	case err != nil:
		return a, &remote.Failure{Cause: "evaluating the code: " + err.Error()}
	}
	return a, nil
}
