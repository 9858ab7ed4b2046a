package engine

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
)

// An Engine rotates secrets. Its methods take requests, on any replica and at any time; the work
// is done in a [Term].
type Engine struct {
	store     Store
	vault     Vault
	terraform Terraform
	limits    rotation.Limits
	log       *zap.Logger
	channels  []Channel
	observe   func(*rotation.Ledger)

	// Each loop of a term has a bell, which says that this process has given it work.
	hinted, secretsDue, workspacesDue bell
	// noticed has a bell for each channel.
	noticed []bell
	// storedAt is when hints were last stored, or nil if the last try failed.
	storedAt atomic.Pointer[time.Time]

	// mu keeps a reload and the start of a term from storing the bindings in the wrong order.
	mu            sync.Mutex
	configuration rotation.Configuration
	// adoption is nil once it has been stored.
	adoption *rotation.Adoption
	// term is nil while another replica leads.
	term *Term
}

// Options are what an engine works with.
type Options struct {
	Store     Store
	Vault     Vault
	Terraform Terraform
	Channels  []Channel
	Limits    rotation.Limits
	Log       *zap.Logger
	// Observe is shown each ledger once it has been committed.
	Observe func(*rotation.Ledger)
}

// New returns an engine that does not lead.
func New(o Options) *Engine {
	e := &Engine{
		store: o.Store, vault: o.Vault, terraform: o.Terraform, limits: o.Limits, log: o.Log, channels: o.Channels, observe: o.Observe,
		hinted: newBell(), secretsDue: newBell(), workspacesDue: newBell(),
	}
	for range o.Channels {
		e.noticed = append(e.noticed, newBell())
	}
	return e
}

// Hint stores the hints of one delivery, and returns once they are on disk.
func (e *Engine) Hint(ctx context.Context, hints []remote.Hint) error {
	if err := e.store.AddHints(ctx, hints); err != nil {
		e.storedAt.Store(nil)
		return fmt.Errorf("storing events: %w", err)
	}
	e.storedAt.Store(new(time.Now()))
	e.hinted.ring()
	return nil
}

// Ready reports whether an event could be stored. Only a write shows that, as a full disk can still
// be read. One of the last second will do, since anybody may ask.
func (e *Engine) Ready(ctx context.Context) error {
	if at := e.storedAt.Load(); at != nil && time.Since(*at) < time.Second {
		return nil
	}
	return e.Hint(ctx, nil)
}

// committed logs a transaction's audit entries, and has the loops look for what it made due.
func (e *Engine) committed(l *rotation.Ledger) {
	if len(l.Relist) > 0 {
		e.secretsDue.ring()
	}
	e.workspacesDue.ring()
	if len(l.Notices) > 0 {
		ringAll(e.noticed)
	}
	e.observe(l)
	for _, entry := range l.Audit {
		e.logEntry(entry)
	}
}

func (e *Engine) logEntry(entry rotation.Entry) {
	level := zap.InfoLevel
	if entry.State == rotation.Blocked || entry.State == rotation.Held || entry.State == rotation.Failed || entry.Action.IsFault() {
		level = zap.WarnLevel
	}
	fields := append(workspaceFields(entry.Home), nonEmpty([][2]string{
		{"rotation_id", entry.RotationID},
		{"binding_id", entry.BindingID},
		{"freeze_id", entry.FreezeID},
		{"secret", string(entry.Secret)},
		{"state", string(entry.State)},
		{"reason", string(entry.Reason)},
		{"run_id", entry.RunID},
		{"actor", entry.Actor},
		{"detail", entry.Message},
		{"manual_reason", entry.ManualReason},
	})...)
	if !entry.Until.IsZero() {
		fields = append(fields, zap.Time("until", entry.Until))
	}
	e.log.Log(level, string(entry.Action), fields...)
}

func workspaceFields(h ref.ResolvedWorkspace) []zap.Field {
	return nonEmpty([][2]string{{"workspace", h.Name}, {"workspace_id", h.ID()}})
}

func nonEmpty(pairs [][2]string) (fields []zap.Field) {
	for _, pair := range pairs {
		if pair[1] != "" {
			fields = append(fields, zap.String(pair[0], pair[1]))
		}
	}
	return fields
}
