package store

import (
	"errors"
	"fmt"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
)

func censusCountsEveryPage(f *fixture) {
	const bound = 2*censusPage + 1
	var settings []binding.Settings
	for i := range bound + 1 {
		settings = append(settings, settingsOf(ref.Secret(fmt.Sprint("kv/s", i%50)), ref.Workspace(fmt.Sprint("w", i))))
	}
	f.configure(settings...)
	f.configure(settings[:bound]...)
	f.breakSecrets("kv/s2")
	rotations, rotateErr := f.rotate(engine.Selector{Secret: "kv/s3"}, engine.Once{}, "drill")

	census, censusErr := f.Census(f.ctx, time.Hour)
	due, dueErr := f.WorkspacesDue(f.ctx)
	check(f.t, errors.Join(rotateErr, censusErr, dueErr))
	equal(f.t, "bindings", census.Bindings, map[rotation.Status]int{
		rotation.Behind: 20, rotation.Broken: 20, rotation.Unknown: bound - 40, rotation.Current: 0, rotation.Adopted: 0,
	})
	equal(f.t, "rotations", census.Rotations[rotation.Condition{State: rotation.Pending, Reason: reason.Checking}], 20)
	equal(f.t, "behind since", census.BehindSince, rotations[0].CreatedAt)
	equal(f.t, "workspaces due", due, bound+1)
}
