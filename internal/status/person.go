package status

// NeedsPerson reports whether somebody must act for the binding. That includes a rotation whose run waits behind a lock or
// behind somebody else's run, because wobump never unlocks a workspace and never touches that run.
func (v *View) NeedsPerson() bool {
	return NeedsPerson(v.Status, v.State) || v.Why != nil && v.Why.Reason.WaitsForOthers()
}
