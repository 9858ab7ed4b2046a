package store

import (
	"errors"
	"fmt"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/status"
)

func censusCountsEveryPage(f *fixture) {
	const bound = 2*bindingsPage + 1
	var settings []binding.Settings
	for i := range bound + 1 {
		settings = append(settings, settingsOf(ref.Secret(fmt.Sprint("kv/s", i%50)), ref.Workspace(fmt.Sprint("w", i))))
	}
	f.configure(settings...)
	f.configure(settings[:bound]...)
	f.breakSecrets("kv/s2")
	rotations, rotateErr := f.rotate(engine.Selector{Secret: "kv/s3"}, engine.Idempotency{}, "drill")

	totals, censusErr := f.Totals(f.ctx, time.Hour)
	due, dueErr := f.WorkspacesDue(f.ctx)
	check(f.t, errors.Join(rotateErr, censusErr, dueErr))
	equal(f.t, "bindings", totals.Bindings, map[status.Status]int{
		status.Behind: 20, status.Broken: 20, status.Unknown: bound - 40, status.Current: 0, status.Adopted: 0,
	})
	equal(f.t, "rotations", totals.Rotations[record.Condition{State: record.Pending, Reason: reason.Checking}], 20)
	equal(f.t, "behind since", totals.BehindSince, rotations[0].CreatedAt)
	equal(f.t, "workspaces due", due, bound+1)
}
