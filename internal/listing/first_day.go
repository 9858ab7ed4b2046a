package listing

import "github.com/wobump/wobump/internal/record"

// FirstDay says which runs must have sent the version that a binding has adopted. None need have if
// the secret never changed, or if a rotation of the binding says how it stands. It is nil while the
// newest version is in doubt.
func (l Listing) FirstDay(rows *record.Rows, b *record.Binding) *record.FirstDay {
	switch {
	case l.InDoubt():
		return nil
	case len(l.Versions) == 0, b.Settings.Produces(), b.Canceled != nil, rows.HasRotated(b):
	case len(l.Versions) > 1, !l.newest().Enabled, len(l.Known.RestoredAt) > 0:
		return &record.FirstDay{RunsSince: l.changedAt(l.newest())}
	}
	return &record.FirstDay{}
}
