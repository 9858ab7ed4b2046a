package rotation

import (
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// These words have moved to packages of their own.
type (
	SecretID     = ref.Secret
	WorkspaceRef = ref.Workspace
	Home         = ref.ResolvedWorkspace
	Reason       = reason.Code
	Fault        = reason.Fault
	RunStatus    = remote.Run
	TrialStatus  = remote.PlanOnlyRun
	Sighting     = remote.WorkspaceSnapshot
	Counter      = ref.Counter
	Settings     = binding.Settings
	Options      = binding.Options
	ApplyMode    = binding.ApplyMode
	TargetedMode = binding.TargetedMode
	Failure      = remote.Failure
	FailureKind  = remote.FailureKind
	Version      = remote.Version
	Hint         = remote.Hint
	Workspace    = remote.Workspace
	Variable     = remote.Variable
	Variables    = remote.Variables
	VariableSet  = remote.VariableSet
	Lookup       = remote.Lookup
	User         = remote.User
	RunRequest   = remote.RunRequest
	RunValue     = remote.RunValue
	Phase        = remote.Phase
)

const (
	ActorSelf             = ref.ActorSelf
	ActorConfig           = ref.ActorConfig
	ActorEventGrid        = ref.ActorEventGrid
	ActorAutoApply        = ref.ActorAutoApply
	Checking              = reason.Checking
	Debounce              = reason.Debounce
	EarlierRun            = reason.EarlierRun
	RunLimit              = reason.RunLimit
	NotYetValid           = reason.NotYetValid
	Frozen                = reason.Frozen
	AwaitingProducer      = reason.AwaitingProducer
	AwaitingConsumer      = reason.AwaitingConsumer
	OutsideWindow         = reason.OutsideWindow
	TerraformUnavailable  = reason.TerraformUnavailable
	VaultUnavailable      = reason.VaultUnavailable
	WorkspaceNotFound     = reason.WorkspaceNotFound
	PermissionDenied      = reason.PermissionDenied
	LocalExecution        = reason.LocalExecution
	NoConfiguration       = reason.NoConfiguration
	TerraformTooOld       = reason.TerraformTooOld
	VariableMissing       = reason.VariableMissing
	VariableSensitive     = reason.VariableSensitive
	VariableShadowed      = reason.VariableShadowed
	VariableNotInteger    = reason.VariableNotInteger
	SecretNotFound        = reason.SecretNotFound
	SecretDisabled        = reason.SecretDisabled
	SecondProducer        = reason.SecondProducer
	WritesOwnSecret       = reason.WritesOwnSecret
	WritesOtherSecret     = reason.WritesOtherSecret
	SecretNotWritten      = reason.SecretNotWritten
	ResourceNotWritten    = reason.ResourceNotWritten
	LoopSuspected         = reason.LoopSuspected
	Queued                = reason.Queued
	WorkspaceLocked       = reason.WorkspaceLocked
	BehindRun             = reason.BehindRun
	Planning              = reason.Planning
	Applying              = reason.Applying
	AwaitingVersion       = reason.AwaitingVersion
	Discarding            = reason.Discarding
	Retrying              = reason.Retrying
	UnrelatedChanges      = reason.UnrelatedChanges
	PlanUnreadable        = reason.PlanUnreadable
	ManualApply           = reason.ManualApply
	Policy                = reason.Policy
	NoEffect              = reason.NoEffect
	RunRefused            = reason.RunRefused
	RunErrored            = reason.RunErrored
	RunDiscarded          = reason.RunDiscarded
	RunCanceled           = reason.RunCanceled
	RunReplaced           = reason.RunReplaced
	HoldExpired           = reason.HoldExpired
	Unverified            = reason.Unverified
	NoNewVersion          = reason.NoNewVersion
	RenewalDue            = reason.RenewalDue
	ChangedOutside        = reason.ChangedOutside
	NoExpiry              = reason.NoExpiry
	NotDue                = reason.NotDue
	OtherRun              = reason.OtherRun
	BindingRemoved        = reason.BindingRemoved
	WasCanceled           = reason.WasCanceled
	CounterLowered        = reason.CounterLowered
	VariableInEnvironment = reason.VariableInEnvironment
	ApplyGuarded          = binding.ApplyGuarded
	ApplyManual           = binding.ApplyManual
	ApplyAlways           = binding.ApplyAlways
	TargetedNever         = binding.TargetedNever
	TargetedOnDrift       = binding.TargetedOnDrift
	TargetedAlways        = binding.TargetedAlways
	Unclear               = remote.Unclear
	Throttled             = remote.Throttled
	Denied                = remote.Denied
	Forbidden             = remote.Forbidden
	Conflict              = remote.Conflict
	Refused               = remote.Refused
	PhaseWaiting          = remote.PhaseWaiting
	PhasePlanning         = remote.PhasePlanning
	PhaseDecision         = remote.PhaseDecision
	PhaseConfirmable      = remote.PhaseConfirmable
	PhaseSaved            = remote.PhaseSaved
	PhaseApplying         = remote.PhaseApplying
	PhaseApplied          = remote.PhaseApplied
	PhaseNoChanges        = remote.PhaseNoChanges
	PhaseErrored          = remote.PhaseErrored
	PhaseDiscarded        = remote.PhaseDiscarded
	PhaseCanceled         = remote.PhaseCanceled
)

func earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
