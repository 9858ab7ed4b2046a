package main

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"strings"

	"github.com/wobump/wobump/internal/reason"
)

const (
	statesFile   = "internal/record/state.go"
	statusesFile = "internal/status/status.go"
)

func reasons(project fs.FS) (any, error) {
	page := struct {
		States, Statuses []constant
		OfBindings       []reason.Definition
		// ByState has each of the other reasons once, under its most usual state.
		ByState map[string][]reason.Definition
	}{ByState: map[string][]reason.Definition{}}
	for _, d := range reason.Definitions() {
		if d.OfBinding {
			page.OfBindings = append(page.OfBindings, d)
		} else {
			page.ByState[d.States[0]] = append(page.ByState[d.States[0]], d)
		}
	}
	var statesErr, statusesErr error
	page.States, statesErr = constants(project, statesFile, "State")
	page.Statuses, statusesErr = constants(project, statusesFile, "Status")
	return page, errors.Join(statesErr, statusesErr)
}

// A constant is a text that a Go file declares, with its comment on one line.
type constant struct{ Value, Comment string }

// constants returns those of one type, in the file's order.
func constants(project fs.FS, name, typeName string) (found []constant, _ error) {
	source, err := fs.ReadFile(project, name)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 && types.ExprString(spec.Type) == typeName {
			comment := strings.Fields(spec.Doc.Text() + spec.Comment.Text())
			found = append(found, constant{strings.Trim(types.ExprString(spec.Values[0]), `"`), strings.Join(comment, " ")})
		}
	}
	if len(found) == 0 {
		return nil, errors.New(name + " declares no constant of the type " + typeName)
	}
	return found, nil
}
