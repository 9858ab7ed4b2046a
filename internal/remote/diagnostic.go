package remote

// A Stage is the part of a run in which it errored.
type Stage string

// The stages. Each completes the sentence "The run errored ...".
const (
	StagePlan  Stage = "during the plan"
	StageApply Stage = "during the apply"
	// StageOther is any other, such as fetching the code, a policy or a run task.
	StageOther Stage = "outside the plan and the apply"
)

// A Diagnostic is what may be kept of an error in a run's log. Any field may be empty.
type Diagnostic struct {
	Address, File string
	Line          int
	// Summary is one of Terraform's own fixed summaries, as wobump spells it. No other text is kept, since it may quote a secret.
	Summary string
}
