package sim

import "testing"

func TestAPanicInAStepLeavesTheWorldUnlocked(t *testing.T) {
	t.Parallel()
	w := New(Options{})
	r := &run{ws: &Workspace{world: w}, next: func() { panic("planted") }}
	r.PlanOnly = true
	w.unfinished = []*run{r}
	defer func() {
		if got := recover(); got != "planted" {
			t.Errorf("the panic is %v, want the step's", got)
		}
		if !w.mu.TryLock() {
			t.Error("the world is still locked")
		}
	}()
	w.Env()
}
