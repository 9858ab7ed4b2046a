package binding

import (
	"github.com/wobump/wobump/internal/ref"
)

// A Source is where a binding is declared.
type Source string

// The sources.
const (
	FromFile Source = "file"
	FromAPI  Source = "api"
)

// A Configuration is what the files say of the bindings.
type Configuration struct {
	Bindings []Settings
	Defaults Options
}

// A Declaration is one binding that is in force.
type Declaration struct {
	ID       string
	Settings Settings
	Source   Source
	// Overruled has a file's settings, if a binding from the API keeps them from being in force.
	Overruled *Settings
}

// Merge returns the bindings in force, and the id of each secret's producer.
//
// The API wins a clash. It refuses one when it is made, but a file cannot be refused, since a start
// or a takeover must go on. So the file's settings are kept aside until the clash has ended.
func Merge(fromFiles, fromAPI []Settings, defaults Options) (all []Declaration, producers map[ref.Secret]string) {
	index, producers := make(map[string]int, len(fromAPI)), map[ref.Secret]string{}
	add := func(d Declaration) {
		all = append(all, d)
		if d.Settings.Produces() {
			producers[d.Settings.Secret] = d.ID
		}
	}
	for i, s := range fromAPI {
		add(Declaration{ID: s.BindingID(), Settings: s.Under(defaults), Source: FromAPI})
		index[all[i].ID] = i
	}
	for _, s := range fromFiles {
		d := Declaration{ID: s.BindingID(), Settings: s, Source: FromFile}
		if i, taken := index[d.ID]; taken {
			all[i].Overruled = new(s)
			continue
		}
		if s.Produces() && producers[s.Secret] != "" {
			d.Settings.Renew, d.Overruled = nil, new(s)
		}
		add(d)
	}
	return all, producers
}
