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

// findAzAPI takes AzAPI's two arguments out of fields, and adds a use for each path that has a version.
func (finder *useFinder) findAzAPI(fields map[string]field, count *unknownCount) {
	values, versions := fields[azapiValues], fields[azapiVersions]
	delete(fields, azapiValues)
	delete(fields, azapiVersions)
	if values.path == nil {
		return
	}
	var each []valueMap
	if versions.path != nil && !versions.IsNull() {
		var known bool
		if each, known = elements(versions.Value); !known {
			versions.Value = ambiguousValue("its paths are not known", versions.Value)
			finder.add(values, versions, count)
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
		finder.add(field{[]string{azapiValues, path}, values.at, value}, field{[]string{azapiVersions, path}, versions.at, element["value"]}, count)
	}
	finder.findUnversioned(values, covered, count)
}

// findUnversioned adds a use for each part of sensitive_body that has no version but holds a value that wobump would
// rotate. Other parts are not reported, because AzAPI does not require a version.
func (finder *useFinder) findUnversioned(f field, covered [][]string, count *unknownCount) {
	if slices.ContainsFunc(covered, func(steps []string) bool { return slices.Equal(steps, f.path[1:]) }) {
		return
	}
	if parts, known := f.parts(); known {
		for _, part := range parts {
			finder.findUnversioned(part, covered, count)
		}
		return
	}
	liesInside := func(steps []string) bool {
		return len(steps) >= len(f.path) && slices.Equal(steps[:len(f.path)-1], f.path[1:])
	}
	switch o := originOf(f.Value, finder.of.scope.variables); {
	case slices.ContainsFunc(covered, liesInside):
	case len(o.reads)+len(o.generators) > 0:
		finder.add(f, field{}, count)
	case len(o.ephemeralVariables) > 0:
		finder.others = append(finder.others, f)
	}
}

// addVersionRemedy says how to give a write-only argument a version attribute.
func addVersionRemedy(value field) string {
	if value.path[0] == azapiValues {
		return "add the value's path to " + azapiVersions + ", with a root variable as the version"
	}
	return "add " + value.path[len(value.path)-1] + "_version and set it from a root variable; if the provider has another name for that argument, write the binding by hand and put the name in its attribute setting"
}
