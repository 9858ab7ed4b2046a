package reader

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/wobump/wobump/internal/code"
)

// A source is a call of a module in the private registry.
type source struct {
	// module is organization/name/provider, and dir is the folder within it.
	module, dir string
	constraints version.Constraints
}

var registrySource = regexp.MustCompile(`^([\w.:-]+)/([\w-]+/[\w-]+/[\w-]+)(?://(.*))?$`)

// parseSource says why a call is unread without quoting it, since a source may hold a password.
func (r *Reader) parseSource(call code.ModuleCall) (s source, unread string) {
	parts := registrySource.FindStringSubmatch(call.Source)
	if parts == nil || !r.terraform.IsRegistry(parts[1]) {
		return s, "The module is not in the uploaded code or in the private registry. Publish it in the private registry, or copy it into the workspace's code."
	}
	if s.module, s.dir = parts[2], path.Clean(parts[3]); !fs.ValidPath(s.dir) {
		return s, "The module's source names a folder outside the module. Correct the source."
	}
	if call.Constraint != "" {
		var err error
		if s.constraints, err = version.NewConstraint(call.Constraint); err != nil {
			return s, "The module's version is not a valid version constraint. Correct it."
		}
	}
	return s, ""
}

// newest returns the version that Terraform would install, or nothing if none fits.
func (s source) newest(listed []string) string {
	var fitting []*version.Version
	for _, text := range listed {
		if v, err := version.NewVersion(text); err == nil && s.constraints.Check(v) && (v.Prerelease() == "" || s.names(v)) {
			fitting = append(fitting, v)
		}
	}
	if len(fitting) == 0 {
		return ""
	}
	return slices.MaxFunc(fitting, (*version.Version).Compare).Original()
}

// names reports whether a constraint asks for exactly this version. Terraform installs a prerelease only then.
func (s source) names(v *version.Version) bool {
	return slices.ContainsFunc(s.constraints, func(c *version.Constraint) bool {
		exact, err := version.NewVersion(strings.Trim(c.String(), "= "))
		return err == nil && exact.Equal(v)
	})
}
