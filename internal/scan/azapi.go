package scan

import (
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// AzAPI keeps its write-only values in one object, and their versions in a map of paths into it.
const (
	azapiValues   = "sensitive_body"
	azapiVersions = "sensitive_body_version"
)

var azapiStep = regexp.MustCompile(`[^.\[\]]+`)

// azapi takes AzAPI's two arguments out of fields, and adds a site for each path.
func (s *survey) azapi(fields map[string]field, d *doubt) {
	values, versions := fields[azapiValues], fields[azapiVersions]
	delete(fields, azapiValues)
	delete(fields, azapiVersions)
	if values.path == nil {
		return
	}
	var each []memo
	if versions.path != nil && !versions.IsNull() {
		var known bool
		if each, known = elements(versions.Value); !known {
			versions.Value = undecidable("its paths are not known", versions.Value)
			s.add(values, versions, d)
			return
		}
	}
	var covered [][]string
	for _, element := range each {
		if element["value"].IsNull() {
			continue
		}
		path, _ := textOf(element["key"])
		steps, value := azapiStep.FindAllString(path, -1), values.Value
		for _, step := range steps {
			if !value.IsNull() {
				value = index(value, cty.StringVal(step), hcl.Range{Filename: values.at.file, Start: hcl.Pos{Line: values.at.line}})
			}
		}
		covered = append(covered, steps)
		s.add(field{[]string{azapiValues, path}, values.at, value}, field{[]string{azapiVersions, path}, versions.at, element["value"]}, d)
	}
	s.unversioned(values, covered, d)
}

// unversioned adds a site for each part that no path covers, if it holds what wobump would rotate.
// AzAPI needs no version, so other parts are none of scan's business.
func (s *survey) unversioned(f field, covered [][]string, d *doubt) {
	if slices.ContainsFunc(covered, func(steps []string) bool { return slices.Equal(steps, f.path[1:]) }) {
		return
	}
	if parts, known := f.parts(); known {
		for _, part := range parts {
			s.unversioned(part, covered, d)
		}
		return
	}
	leadsOn := func(steps []string) bool {
		return len(steps) >= len(f.path) && slices.Equal(steps[:len(f.path)-1], f.path[1:])
	}
	switch o := originOf(f.Value, s.of.scope.variables); {
	case slices.ContainsFunc(covered, leadsOn):
	case len(o.reads)+len(o.generators) > 0:
		s.add(f, field{}, d)
	case len(o.supplied) > 0:
		s.others = append(s.others, f)
	}
}

// versionFor says how to give a write-only argument a version attribute.
func versionFor(value field) string {
	if value.path[0] == azapiValues {
		return "add its path to " + azapiVersions + ", with a root variable as its version"
	}
	return "add " + value.path[len(value.path)-1] + "_version, from a root variable; if the provider names it otherwise, write the binding by hand, with attribute"
}
