// Package reader downloads a workspace's code and the private modules that it calls, and has package scan evaluate them.
//
// Anybody who can commit chooses that code. So one workspace is read at a time, in memory and under limits, and the
// evaluation runs in a child process. A program that makes a [Reader] must call [ServeChild] first.
package reader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/wobump/wobump/internal/archive"
	"github.com/wobump/wobump/internal/child"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/scan"
)

// docs/reference/security.md states these limits, so change it with them.
const (
	downloadTime = 25 * time.Second
	maxPacked    = 256 << 20 // An upload may carry providers' programs.
	maxUnpacked  = 1 << 30
	maxEntries   = 200_000
	maxKept      = 32 << 20 // It holds for each archive, for one workspace's modules together, and for the cache.
	maxModules   = 100
	maxMemory    = 256 << 20
	maxCPU       = 20 * time.Second
	maxReading   = 16 << 20
	// evaluationTime stops a child that gets no CPU time, or waits for something.
	evaluationTime = 2 * time.Minute
)

// Terraform serves code. Its errors are *remote.Failure. A module is written organization/name/provider.
type Terraform interface {
	// Configuration and Module return a .tar.gz stream. An error in reading it may quote a secret link.
	Configuration(ctx context.Context, id string) (io.ReadCloser, error)
	Module(ctx context.Context, module, version string) (io.ReadCloser, error)
	ModuleVersions(ctx context.Context, module string) ([]string, error)
	// IsRegistry reports whether the host in a module's source stands for the private registry.
	IsRegistry(host string) bool
}

// A Reader reads the code of one organization's workspaces. Several goroutines may use it at once.
type Reader struct {
	terraform Terraform
	queue     queue
	// evaluating is held while a child process runs.
	evaluating *semaphore.Weighted
	// cache belongs to the caller whose turn it is.
	cache cache
}

// New returns a reader. It calls nothing yet.
func New(terraform Terraform) *Reader {
	return &Reader{terraform: terraform, evaluating: semaphore.NewWeighted(1)}
}

// For returns a reader of another organization. The two take turns only at evaluating, which takes the most memory. So
// downloads that hang in one organization delay nothing in the other.
func (r *Reader) For(terraform Terraform) *Reader {
	return &Reader{terraform: terraform, evaluating: r.evaluating}
}

// Read makes one attempt to read a workspace's code. An urgent caller goes before the others.
//
// Whatever the same inputs would meet again is no error, and is told in [code.Reading.Unread]. An error is a *remote.Failure:
// one that is temporary, or HCP Terraform's refusal to serve the configuration.
func (r *Reader) Read(ctx context.Context, in code.Inputs, urgent bool) (*code.Reading, error) {
	review, err := r.read(ctx, request{Inputs: in}, urgent)
	return review.Reading, err
}

// Review is [Reader.Read] for a command, which is always urgent and needs more than the reading.
func (r *Reader) Review(ctx context.Context, in code.Inputs) (*Review, error) {
	review, err := r.read(ctx, request{Inputs: in, Review: true}, true)
	if err != nil {
		return nil, err
	}
	return &review, nil
}

// read fetches the archives that a request lacks, and has it answered.
func (r *Reader) read(ctx context.Context, asked request, urgent bool) (Review, error) {
	in := asked.Inputs
	if in.Configuration == "" {
		return notRead("The workspace has no code in HCP Terraform. Upload a configuration, or connect a repository."), nil
	}
	requested, err := requestAhead(ctx, func(ctx context.Context) (io.ReadCloser, error) {
		return r.terraform.Configuration(ctx, in.Configuration)
	})
	if err != nil {
		return Review{}, err
	}
	defer requested.abandon()
	turn, err := r.queue.wait(ctx, urgent)
	if err != nil {
		return Review{}, err
	}
	defer turn.end()

	asked.Root, err = fetch(turn, requested.opener(turn))
	if fault, ok := errors.AsType[archive.ContentError](err); ok {
		return notRead(fmt.Sprintf("wobump did not read the code, because %v. List the files that Terraform does not need in .terraformignore, and upload the code again.", fault)), nil
	}
	if err != nil {
		return Review{}, err
	}

	// Only an evaluation shows which modules the code calls, and those may call others.
	modules := newInstaller(r, turn)
	asked.Calls, asked.Archives = modules.calls, modules.archives
	budget := child.Budget{Memory: maxMemory, Reply: maxReading, CPU: maxCPU}
	for {
		answer, err := r.evaluateInChild(ctx, &budget, asked)
		if err != nil {
			return Review{}, err
		}
		turn.progressed()
		if len(answer.Wanted) == 0 {
			answer.Reading.Modules = modules.versions
			return answer.Review, nil
		}
		for _, call := range answer.Wanted {
			if err := modules.install(call); err != nil {
				return Review{}, err
			}
		}
	}
}

// fetch returns an archive, an [archive.ContentError] or a *remote.Failure.
func fetch(t *turn, open opener) (*archive.Archive, error) {
	return download(t, func(ctx context.Context) (*archive.Archive, error) {
		stream, err := open(ctx)
		if err != nil {
			return nil, err
		}
		defer stream.Close()
		a, err := archive.Read(stream, archive.Limits{Packed: maxPacked, Unpacked: maxUnpacked, Kept: maxKept, Entries: maxEntries}, wanted)
		if _, lasting := errors.AsType[archive.ContentError](err); err != nil && !lasting {
			return nil, &remote.Failure{Cause: "downloading the code: the archive was incomplete"}
		}
		return a, err
	})
}

// wanted adds the files that Terraform reads only through a link, such as common.auto.tfvars -> ../common.tfvars. A link may
// come after its target in the stream, when it is too late to keep that.
func wanted(name string) bool { return scan.Needs(name) || path.Ext(name) == ".tfvars" }
