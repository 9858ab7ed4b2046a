package sandbox

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/sim"
)

// checks collects all that is wrong in one step of the demo, to be reported together.
type checks []error

func (c *checks) require(ok bool, otherwise string) {
	if !ok {
		*c = append(*c, errors.New(otherwise))
	}
}

func equal[T comparable](c *checks, what string, got, want T) {
	c.require(got == want, fmt.Sprintf("%s is %#v, and should be %#v", what, got, want))
}

func (c *checks) noViolations(world *sim.World) {
	for _, violation := range world.Violations() {
		*c = append(*c, fmt.Errorf("a stand-in got a request that wobump must not make: %s", violation))
	}
}

func (c *checks) err() error { return errors.Join(*c...) }

// An outcome is what came of one change of a secret.
type outcome struct {
	version  sim.Version
	rotation api.Rotation

	// The rest is the workspace's side of it.
	counter string
	writes  int
	runs    []sim.Run
	sent    sim.Send
}

// expect checks that the event raised the counter once and started one run, and how they ended.
func (o outcome) expect(state api.State, reason string, status sim.RunStatus) checks {
	var c checks
	equal(&c, "the rotation's state", o.rotation.State, state)
	equal(&c, "the rotation's reason", o.rotation.Reason, reason)
	equal(&c, "the rotation's version", o.rotation.SecretVersion, o.version.ID)
	equal(&c, "the counter", o.counter, strconv.Itoa(firstNumber+1))
	equal(&c, "the number of variable writes", o.writes, 1)
	equal(&c, "the number of runs", len(o.runs), 1)
	for _, run := range o.runs {
		equal(&c, "the run's status", run.Status, status)
		equal(&c, "the rotation's run", o.rotation.RunID, run.ID)
	}
	return c
}
