package rotation

import "fmt"

// confirmedByUs reports whether wobump has applied a run. A person may have been quicker.
func (u *WorkspaceUnit) confirmedByUs(st RunStatus) bool {
	run := u.Run
	if run == nil || run.ID != st.ID || !run.Approved {
		return false
	}
	return st.Confirmer.ID == "" || run.Marker.Creator == "" || st.Confirmer.ID == run.Marker.Creator
}

// WantsConfirmer reports whether the audit trail needs the name of whoever confirmed a run.
func (u *WorkspaceUnit) WantsConfirmer(st RunStatus) bool {
	return st.Phase == PhaseApplied && st.Confirmer.ID != "" && !u.confirmedByUs(st)
}

// confirmer says who let a run apply, or nothing if that is not known.
func (u *WorkspaceUnit) confirmer(st RunStatus) string {
	switch by := st.Confirmer; {
	case u.confirmedByUs(st):
		return ActorSelf
	case by.Name != "":
		return fmt.Sprintf("terraform:%s (%s)", by.Name, by.ID)
	case by.ID != "":
		return "terraform:" + by.ID
	case st.AutoApply:
		return ActorAutoApply
	}
	return ""
}
