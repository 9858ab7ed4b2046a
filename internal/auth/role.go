package auth

// A Role says what a caller of the API may do. The zero Role may do nothing.
type Role int

// The roles. Each may do all that the one before it may.
const (
	Viewer Role = iota + 1
	Operator
	Admin
)

// ParseRole returns the role that String spells as name.
func ParseRole(name string) (Role, bool) {
	for role := Viewer; role <= Admin; role++ {
		if role.String() == name {
			return role, true
		}
	}
	return 0, false
}

// Allows reports whether r may do what needs the given role.
func (r Role) Allows(needed Role) bool { return r >= Viewer && r >= needed }

// String returns the role's name in the configuration.
func (r Role) String() string {
	switch r {
	case Viewer:
		return "viewer"
	case Operator:
		return "operator"
	case Admin:
		return "admin"
	default:
		return "none"
	}
}
