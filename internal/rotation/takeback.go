package rotation

import "fmt"

func (run *Run) takesBack() bool {
	return run != nil && run.Verdict != nil && len(run.Verdict.TakeBack) > 0
}

// WantsRestore reports whether our run has ended with a harmful bump that can still be taken back.
// Once it has begun to apply, lowering the number would only do the harm again.
func (u *WorkspaceUnit) WantsRestore(st RunStatus) bool {
	return u.Run.takesBack() && st.Phase != PhaseApplied && !st.failedApply()
}

// Restores returns the writes that take the harmful bumps back. A variable that no longer holds
// our target is left alone, so repeating this after a crash does no harm.
func (u *WorkspaceUnit) Restores(vs Variables) []Write {
	var writes []Write
	for _, h := range u.Run.Verdict.TakeBack {
		if value, ok := vs.value(h.Counter); ok && value == h.Target {
			writes = u.addWrite(writes, vs, h.Counter, u.tally(h.Counter).Base)
		}
	}
	return writes
}

// takeBack blocks the rotations of the harmful counters, which lose their target. The tally's
// Highest stays, so the next target lies above the withdrawn one.
func (u *WorkspaceUnit) takeBack() {
	for _, h := range u.Run.Verdict.TakeBack {
		t := u.tally(h.Counter)
		t.Floor = t.Base
		for _, r := range u.onCounter(h.Counter) {
			if r.Bump != nil {
				u.recordRotation(r, ActorSelf, CounterRestored, fmt.Sprintf(
					"The target %d is withdrawn, and %s is back at %d unless somebody else has changed it.", h.Target, h.Counter, t.Base))
			}
			r.Bump, r.Asked = nil, Asked{}
			u.move(r, Blocked, h.Fault.Reason, h.Fault.Message+" The bump was taken back.")
		}
	}
}
