package remote

import (
	"strings"

	"github.com/wobump/wobump/internal/counter"
	"github.com/wobump/wobump/internal/ref"
)

// A Variable belongs to a workspace or to a variable set. Its value is never stored or logged.
type Variable struct {
	ID, Name, Value     string
	Env, Sensitive, HCL bool

	parsed *counter.Value
}

// Parsed returns the value for its counters. The variable and its later copies remember that, since one map may hold
// thousands of counters. So the first call must not run beside another.
func (v *Variable) Parsed() *counter.Value {
	if !v.parsed.IsOf(v.Value) {
		v.parsed = counter.Parse(v.Value)
	}
	return v.parsed
}

// Variables are the variables of a workspace or a variable set.
type Variables []Variable

// Feeding has, by the name of each Terraform variable, the variable that gives it its value.
type Feeding map[string]*Variable

// Feeding points into the list. A Terraform variable wins over a TF_VAR_ one.
func (vs Variables) Feeding() Feeding {
	feeding := make(Feeding, len(vs))
	for i, v := range vs {
		name, feeds := v.Name, true
		if v.Env {
			name, feeds = strings.CutPrefix(v.Name, "TF_VAR_")
		}
		if rival := feeding[name]; feeds && (rival == nil || rival.Env && !v.Env) {
			feeding[name] = &vs[i]
		}
	}
	return feeding
}

// Counter returns a counter's number, and reports whether it could be read.
func (f Feeding) Counter(c ref.Counter) (int64, bool) {
	v := f[c.Variable]
	if v == nil || v.Sensitive {
		return 0, false
	}
	n, err := v.Parsed().Read(c.Key)
	return n, err == nil
}
