package ref

// The actors in the audit trail that are not a caller of the API.
const (
	ActorSelf      = "wobump"
	ActorEventGrid = "eventgrid"
	ActorConfig    = "config"
	// ActorAutoApply confirms the runs that HCP Terraform applies by itself.
	ActorAutoApply = "auto-apply"
	// ActorUnnamedUser confirms a run of ours for which HCP Terraform names no user.
	ActorUnnamedUser = "terraform:unknown"
)
