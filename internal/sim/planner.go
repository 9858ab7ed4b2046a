package sim

// A planner is all that a run knows of Terraform.
type planner func(planRequest) (*savedPlan, error)

type planRequest struct {
	runID       string
	inputs      map[string]Variable // by the name that follows "var."
	targets     []string
	digestNulls bool
}

// savedPlan is a plan that succeeded.
type savedPlan struct {
	changed                          []string // addresses; none in an empty plan
	additions, changes, destructions int
	redacted, full, schemas          []byte

	// apply carries the plan out. Given a failure, it does only what that leaves room for.
	apply func(*ApplyFailure) error
}

// ApplyFailure says how applies go wrong.
type ApplyFailure struct {
	Times int
	// Addresses are the resources that fail; empty for all. The others apply.
	Addresses []string
	// SaveVersion has the failing resources keep the new number in state although
	// they sent nothing, so that the next plan shows no change.
	SaveVersion bool
}
