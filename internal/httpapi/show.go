package httpapi

import (
	"cmp"

	"github.com/wobump/wobump/api"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/status"
	"github.com/wobump/wobump/internal/store"
)

// each maps a list. The result is never nil, so that JSON shows [] and not null.
func each[From, To any](items []From, show func(From) To) []To {
	shown := make([]To, len(items))
	for i, item := range items {
		shown[i] = show(item)
	}
	return shown
}

func list(items []string) []string { return append([]string{}, items...) }

func showRotation(r *record.Rotation, missed store.MissedUses) api.Rotation {
	shown := api.Rotation{
		ID: r.ID, BindingID: r.BindingID,
		State: api.State(r.State), Reason: string(r.Reason), Message: r.Message,
		Trigger: string(r.Trigger), Actor: r.Actor, ManualReason: r.ManualReason,
		Secret: string(r.Settings.Secret), SecretVersion: r.SecretVersion,
		Workspace: string(r.Settings.Workspace), WorkspaceName: r.Workspace.Name, WorkspaceID: r.Workspace.ID(),
		Variable: r.Settings.Counter.Variable, Key: list(r.Settings.Counter.Key),
		RunID: r.RunID, RunURL: r.RunURL, Resources: list(r.Resources),
		Missed: each(missed.First, showUse), MissedCount: missed.Count,
		ConfirmedBy: r.ConfirmedBy, FreezeID: r.FreezeID, ChangedAt: r.SecretChangedAt(), BehindSince: r.ChangedAt, CreatedAt: r.CreatedAt,
	}
	if r.Bump != nil {
		shown.From, shown.To = &r.Bump.From, &r.Bump.To
	}
	if !r.FinishedAt.IsZero() {
		shown.FinishedAt = &r.FinishedAt
	}
	return shown
}

func showBinding(v *status.View, missed store.MissedUses) api.Binding {
	verdict := status.CodeOf(v.Binding)
	shown := api.Binding{
		ID: v.ID, Source: api.Source(v.Source), Secret: string(v.Settings.Secret),
		Workspace: string(v.Settings.Workspace), WorkspaceName: v.Workspace.Name, WorkspaceID: v.Workspace.ID(),
		Variable: v.Settings.Counter.Variable, Key: list(v.Settings.Counter.Key),
		Settings: showSettings(v.Settings), Effective: showEffective(v.Settings),
		Producer: v.Settings.Produces(), FollowsProducer: v.Consumes(), RenewalDueAt: v.DueAt,
		SecretVersion: v.Vault.Newest, SecretVersionCreatedAt: v.Vault.Created, SecretVersionExpiresAt: v.Vault.Expires, ListedAt: v.Vault.ListedAt,
		Status: api.Status(v.Status), NeedsPerson: v.NeedsPerson(), RotationID: v.RotationID, RotationState: api.State(v.State),
		Code: api.Code(verdict.Result), CodeMessage: verdict.Message,
		Missed: each(missed.First, showUse), MissedCount: missed.Count,
	}
	if v.FirstDay != nil {
		shown.DeliveredAt = v.FirstDay.DeliveredAt
	}
	if d := v.KnownDelivery(); d != nil {
		shown.LastDelivery = &api.Delivery{At: d.At, RunID: d.RunID, RunURL: d.RunURL, SecretVersion: d.SecretVersion, RotationID: d.RotationID}
	}
	if v.Why != nil {
		shown.Since, shown.Reason, shown.Message = v.Why.Since, string(v.Why.Reason), v.Why.Message
	}
	return shown
}

func showUse(u *record.Use) api.Use {
	return api.Use{
		ID: u.ID, Secret: string(u.Secret), Workspace: cmp.Or(u.Workspace.Name, u.Workspace.Key), WorkspaceID: u.Workspace.ID(),
		Address: u.Address, File: u.File, Line: u.Line, Status: api.UseStatus(u.Status),
		Variable: u.Counter.Variable, Key: list(u.Counter.Key), Message: u.Message,
	}
}

func suggestBinding(u *record.Use) *api.BindingSettings {
	workspace := u.Workspace.Name
	// The configuration would take a name that looks like an id for an id.
	if workspace == "" || ref.Workspace(workspace).IsID() {
		workspace = u.Workspace.Key
	}
	return &api.BindingSettings{Secret: string(u.Secret), Workspace: workspace, Variable: u.Counter.Variable, Key: u.Counter.Key}
}

func showCount(count *store.Count) *api.Count {
	if count == nil {
		return nil
	}
	return &api.Count{Matches: count.N, Capped: count.Capped}
}

func (a *access) showEntry(e *record.Entry) api.AuditEntry {
	return api.AuditEntry{
		ID: e.ID, At: e.At, Actor: e.Actor, Action: string(e.Action),
		RotationID: e.RotationID, BindingID: e.BindingID,
		Secret: string(e.Secret), SecretVersion: e.SecretVersion, Workspace: a.settings.Organizations.Spell(e.Workspace),
		State: api.State(e.State), Reason: string(e.Reason), Message: record.MessageWithin(a.sees.Scope(), e.Reason, e.Message), ManualReason: e.ManualReason,
		From: e.From, To: e.To, RunID: e.RunID, FreezeID: e.FreezeID, Until: e.Until,
	}
}
