package listing

import "github.com/wobump/wobump/internal/record"

// FirstDay says which runs must have sent the version that a binding has adopted. None need have if
// the secret never changed, or if a rotation of the binding says how it stands.
func (l Listing) FirstDay(rows *record.Rows, b *record.Binding) *record.FirstDay {
	if len(l.Versions) == 0 || b.Settings.Produces() || b.Canceled != nil || rows.HasRotated(b) {
		return &record.FirstDay{}
	}
	newest := l.Versions[len(l.Versions)-1]
	if len(l.Versions) == 1 && newest.Enabled {
		return &record.FirstDay{}
	}
	return &record.FirstDay{RunsSince: newest.Created}
}
