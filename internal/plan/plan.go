// Package plan reads a Terraform plan and says what it does besides delivering a rotation.
//
// [Read] reduces plan JSON, redacted or full, to a [Plan] that holds addresses, attribute paths
// and the numbers in version attributes, and no other value. [Plan.Inspect] then compares it with
// the bumps that the run carries. Nothing here does I/O, and no error quotes a plan.
package plan

import (
	"errors"
)

// The ways in which a plan can be unreadable. Each completes the sentence "The plan ...".
var (
	ErrAbsent        = errors.New("was not available from HCP Terraform")
	ErrTooLarge      = errors.New("is larger than 64 MiB")
	ErrNotUnderstood = errors.New("is not in a form that wobump understands")
	ErrCounts        = errors.New("does not match the run's own counts of changes")
	ErrDigest        = errors.New("hides a changed *_wo_version argument that is marked as sensitive")
)

// A Source is a plan as HCP Terraform serves it.
type Source struct {
	// JSON is empty if no plan was served.
	JSON []byte
	// Schemas accompany a full plan. A redacted plan holds its own.
	Schemas []byte
	// TooLarge is set, in place of those two, if one of them is past MaxSize.
	TooLarge bool
	// AskedForFull is set if the full plan was asked for, since no redacted one was served.
	AskedForFull bool
	// OwnKey is set if the workspace holds its own key. Its plans may show every sensitive value as one constant.
	OwnKey bool
	Counts Counts
}

// Counts are the run's own totals, which its plan must agree with. Nil is a total not reported.
type Counts struct {
	Add, Change, Destroy, Import, Invoke *int
}

// A Plan is what a run would do.
type Plan struct {
	changes []*change
	// invoked and deferred are the addresses of invoked actions and deferred changes. No binding can allow those.
	invoked, deferred []string
}

// A change is what happens to one managed resource instance.
type change struct {
	address  string
	masked   maskedAddress
	action   action
	imported bool
	// movedFrom is the previous address of a resource that is moved.
	movedFrom string
	// secret is set for a Key Vault secret: "vault/name", or as much of it as the plan shows.
	secret   string
	versions []*version
	// versionsAfter are all those of a replaced resource, as if they rose from 0.
	versionsAfter []*version
	// differences are the paths of the other attributes that an update changes, up to maxNamed for the plan.
	differences []string
	// dates are the differences in a Key Vault secret's dates, which a renewal may make.
	dates []string
	// mayHideChange is set if a difference is a redacted value that looks the same before and after.
	mayHideChange bool
}

// isEmpty reports whether no attribute was found to differ.
func (c *change) isEmpty() bool { return len(c.differences)+len(c.dates)+len(c.versions) == 0 }

// A version is a version attribute that changes to a known number. Null counts as 0.
type version struct {
	from, to int64
	// shown is its path for messages. That ends at a sensitive value, whose keys are secret too.
	shown string
	// leaf is its last name, and full is its whole path if a binding names it so.
	leaf, full string
	// conventional is set if its name makes it a version attribute, such as *_wo_version, whatever a binding says.
	conventional, topLevel bool
}

// countsFor reports whether it is a version attribute for a binding with that attribute setting.
func (v *version) countsFor(attribute string) bool {
	return v.conventional || attribute != "" && (attribute == v.leaf || attribute == v.full)
}

type action string

const (
	noOp    action = "no-op"
	create  action = "create"
	update  action = "update"
	replace action = "replace"
	destroy action = "delete"
)

func (c *change) moved() bool { return c.movedFrom != "" }

func (p *Plan) agreesWith(counts Counts) bool {
	actions, imported := map[action]int{}, 0
	for _, c := range p.changes {
		actions[c.action]++
		if c.imported {
			imported++
		}
	}
	agrees := func(reported *int, found int) bool { return reported == nil || *reported == found }
	return agrees(counts.Add, actions[create]+actions[replace]) &&
		agrees(counts.Change, actions[update]) &&
		agrees(counts.Destroy, actions[destroy]+actions[replace]) &&
		agrees(counts.Import, imported) &&
		agrees(counts.Invoke, len(p.invoked))
}
