package sim

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
)

type variableAttributes struct {
	Key         string  `json:"key"`
	Value       *string `json:"value"`
	Description string  `json:"description"`
	Category    string  `json:"category"`
	HCL         bool    `json:"hcl"`
	Sensitive   bool    `json:"sensitive"`
	VersionID   string  `json:"version-id"`
}

type variableSetAttributes struct {
	Name     string `json:"name"`
	Priority bool   `json:"priority"`
	Global   bool   `json:"global"`
}

func (v *variable) object(owner map[string]relation) object[variableAttributes] {
	attrs := variableAttributes{
		Key: v.Key, Description: v.Description, Category: "terraform",
		HCL: v.HCL, Sensitive: v.Sensitive, VersionID: v.versionID,
	}
	if v.Env {
		attrs.Category = "env"
	}
	if !v.Sensitive {
		attrs.Value = new(v.Value)
	}
	return object[variableAttributes]{ID: v.id, Type: "vars", Attributes: attrs, Relationships: owner}
}

func (ws *Workspace) variableObject(v *variable) object[variableAttributes] {
	return v.object(map[string]relation{"configurable": relationTo("workspaces", ws.id)})
}

// listVariables is not paged, and ignores a request for a later page.
func (ws *Workspace) listVariables(*request) Reply {
	return listOf(ws.variables, nil, ws.variableObject).reply(http.StatusOK)
}

// ExpectNewVariables lets clients create variables, which a server never does.
func (w *World) ExpectNewVariables() {
	defer w.enter()()
	w.newVariablesAllowed = true
}

func (ws *Workspace) createVariable(r *request) Reply {
	const maxKey, maxDescription, maxValue = 128, 512, 256 << 10
	var body document[object[variableAttributes]]
	if err := json.Unmarshal(r.body, &body); err != nil {
		return terraformError(http.StatusBadRequest)
	}
	sent := body.Data.Attributes
	v := Variable{
		Key: sent.Key, Value: *cmp.Or(sent.Value, new("")), Description: sent.Description,
		Env: sent.Category == "env", HCL: sent.HCL, Sensitive: sent.Sensitive,
	}
	if !ws.world.newVariablesAllowed {
		ws.world.violate("tried to create variable %s in workspace %s", v.Key, ws.name)
	}
	switch {
	case v.Key == "", !v.Env && sent.Category != "terraform", len(v.Key) > maxKey, len(v.Description) > maxDescription, len(v.Value) > maxValue:
		return terraformError(http.StatusUnprocessableEntity)
	case ws.findVariable(v.Key, v.Env) != nil:
		return errorDocument(http.StatusUnprocessableEntity, "422", "invalid attribute", "Key has already been taken")
	}
	ws.setVariable(v)
	return ws.variableObject(ws.findVariable(v.Key, v.Env)).reply(http.StatusCreated)
}

// updateVariable takes only the value. Sending anything else is a violation.
func (ws *Workspace) updateVariable(r *request) Reply {
	v := find(ws.variables, func(v *variable) bool { return v.id == r.PathValue("variable") })
	if v == nil {
		return terraformError(http.StatusNotFound)
	}
	var patch document[object[attributes]]
	if err := json.Unmarshal(r.body, &patch); err != nil {
		return terraformError(http.StatusBadRequest)
	}
	sent := patch.Data.Attributes
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		if name != "value" {
			ws.world.violate("sent the %s of variable %s in workspace %s", name, v.Key, ws.name)
		}
	}
	if value, ok := sent["value"]; ok && json.Unmarshal(value, &v.Value) != nil {
		return terraformProblem(http.StatusUnprocessableEntity, "Value must be a string")
	}
	v.versionID = ws.world.randomHex()
	return ws.variableObject(v).reply(http.StatusOK)
}

// listAllVariables is not paged. It has all of the workspace's own variables, even one that a priority set outranks,
// and those of sets that nothing outranks. It silently leaves out sets that cannot be read.
func (ws *Workspace) listAllVariables(*request) Reply {
	list, strongest := listOf(ws.variables, nil, ws.variableObject), ws.strongestVariables(nil)
	for _, set := range ws.sets {
		for _, v := range set.variables {
			if ws.may(ReadVariableSets) && !set.unreadable && slices.Contains(strongest, v) {
				list.Data = append(list.Data, set.variableObject(v))
			}
		}
	}
	return list.reply(http.StatusOK)
}

// listVariableSets names the variables of a set that cannot be read, but does not include them.
func (ws *Workspace) listVariableSets(r *request) Reply {
	page, m := paginate(r, ws.sets)
	list := listOf(page, m, ws.setObject)
	for _, set := range page {
		if r.includes("vars") && !set.unreadable {
			list.Included = append(list.Included, encodeEach(set.variables, set.variableObject)...)
		}
	}
	return list.reply(http.StatusOK)
}

func (ws *Workspace) setObject(s *variableSet) object[variableSetAttributes] {
	var variables []string
	for _, v := range s.variables {
		variables = append(variables, v.id)
	}
	relations := map[string]relation{
		"parent":     relationTo("organizations", Organization),
		"workspaces": relationToMany("workspaces"),
		"projects":   relationToMany("projects"),
		"vars":       relationToMany("vars", variables...),
	}
	if s.scope == ProjectsOnWorkspace || s.scope == ProjectsOnProject {
		relations["parent"] = relationTo("projects", projectID(ws.project()))
	}
	switch s.scope {
	case ProjectsOnWorkspace, OnWorkspace:
		relations["workspaces"] = relationToMany("workspaces", ws.id)
	case ProjectsOnProject, OnProject:
		relations["projects"] = relationToMany("projects", projectID(ws.project()))
	case Global:
	}
	return object[variableSetAttributes]{
		ID: s.id, Type: "varsets", Relationships: relations,
		Attributes: variableSetAttributes{Name: s.name, Priority: s.priority, Global: s.scope == Global},
	}
}

func (s *variableSet) variableObject(v *variable) object[variableAttributes] {
	return v.object(map[string]relation{"varset": relationTo("varsets", s.id)})
}

func (ws *Workspace) listSetVariables(r *request) Reply {
	set := ws.findSet(r.PathValue("set"))
	if set.unreadable {
		return terraformError(http.StatusNotFound)
	}
	page, m := paginate(r, set.variables)
	return listOf(page, m, set.variableObject).reply(http.StatusOK)
}
