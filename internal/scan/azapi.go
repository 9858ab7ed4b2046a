package scan

import (
	"regexp"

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
	if values.path == nil || values.IsNull() {
		return
	}
	if versions.path == nil || versions.IsNull() {
		s.add(values, field{}, d)
		return
	}
	each, known := elements(versions.Value)
	if !known {
		versions.Value = undecidable("its paths are not known", versions.Value)
		s.add(values, versions, d)
	}
	for _, element := range each {
		path, _ := textOf(element["key"])
		value := field{[]string{azapiValues, path}, values.at, values.Value}
		at := hcl.Range{Filename: values.at.file, Start: hcl.Pos{Line: values.at.line}}
		for _, step := range azapiStep.FindAllString(path, -1) {
			if !value.IsNull() {
				value.Value = index(value.Value, cty.StringVal(step), at)
			}
		}
		s.add(value, field{[]string{azapiVersions, path}, versions.at, element["value"]}, d)
	}
	if known && len(each) == 0 {
		s.add(values, field{}, d)
	}
}
