package reader

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/wobump/wobump/internal/archive"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/remote"
)

// Outdated reports whether the registry would now give another version for one of a reading's modules. Its error is a
// *remote.Failure.
func (r *Reader) Outdated(ctx context.Context, modules []code.Module) (bool, error) {
	for _, m := range modules {
		var newest string
		var err error
		if s, unread := r.parseSource(m.ModuleCall); unread == "" {
			newest, err = r.resolve(ctx, s)
		}
		if err != nil || newest != m.Version {
			return err == nil, err
		}
	}
	return false, nil
}

// resolve returns no version if none fits, or if the registry does not show the module.
func (r *Reader) resolve(ctx context.Context, s source) (string, error) {
	listed, err := r.terraform.ModuleVersions(ctx, s.module)
	if err != nil && !isRefusal(err) {
		return "", err
	}
	return s.newest(listed), nil
}

// isRefusal is false for a token that was not accepted, which says nothing about one module.
func isRefusal(err error) bool {
	f, ok := errors.AsType[*remote.Failure](err)
	return ok && (f.Kind == remote.Forbidden || f.Kind == remote.Refused)
}

// An installer gathers the modules of one workspace.
type installer struct {
	*Reader
	turn     *turn
	calls    map[code.ModuleCall]installed
	archives map[string]*archive.Archive
	size     int64
	// versions has an entry for each call that was put to the registry.
	versions []code.Module
}

func newInstaller(r *Reader, t *turn) *installer {
	return &installer{Reader: r, turn: t, calls: map[code.ModuleCall]installed{}, archives: map[string]*archive.Archive{}}
}

// install finds a call's code, or notes why it is unread. It fails only if another attempt may fare better.
func (in *installer) install(call code.ModuleCall) (err error) {
	s, unread := in.parseSource(call)
	if unread == "" && len(in.versions) == maxModules {
		unread = fmt.Sprintf("The code calls more than %d different modules from the registry. Split the workspace.", maxModules)
	}
	if unread != "" {
		in.calls[call] = installed{Unread: unread}
		return nil
	}
	m := code.Module{ModuleCall: call}
	if m.Version, err = download(in.turn, func(ctx context.Context) (string, error) { return in.resolve(ctx, s) }); err != nil {
		return err
	}
	name := s.module + "@" + m.Version
	if m.Version == "" {
		unread = fmt.Sprintf("The registry has no version of %s that fits. Correct the module block, or let the token read the module.", s.module)
	} else if unread, err = in.load(name, s.module, m.Version); isRefusal(err) {
		// Without a version the reading counts as outdated, so the download is tried again.
		m.Version, unread = "", fmt.Sprintf("The registry did not serve %s (%v). Publish that version again.", name, err)
	} else if err != nil {
		return err
	}
	in.calls[call], in.versions = installed{name, s.dir, unread}, append(in.versions, m)
	return nil
}

// load adds one version's archive under a name, or says why it is unread.
func (in *installer) load(name, module, version string) (unread string, err error) {
	if in.archives[name] != nil {
		return "", nil
	}
	a, err := in.cache.get(name, func() (*archive.Archive, error) {
		return fetch(in.turn, func(ctx context.Context) (io.ReadCloser, error) { return in.terraform.Module(ctx, module, version) })
	})
	switch fault, lasting := errors.AsType[archive.ContentError](err); {
	case lasting:
		return fmt.Sprintf("wobump did not read the module %s, because %v. Fix that and publish a new version.", name, fault), nil
	case err != nil:
		return "", err
	case in.size+a.Size > maxKept:
		return fmt.Sprintf("The code's modules hold more than %d MiB of code. Split the workspace.", maxKept>>20), nil
	}
	in.archives[name], in.size = a, in.size+a.Size
	return "", nil
}
