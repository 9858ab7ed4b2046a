// Command reference writes the generated parts of docs/reference. Run it from the project's root, as make generate does.
//
// A page has one generated part, between two comments. What lies outside them is written by hand, and stays.
package main

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"text/template"
)

// A page is a file of docs/reference, with a template of the same name.
type page struct {
	name string
	// source tells the page's readers what to edit instead.
	source string
	// data returns what the template shows.
	data func(project fs.FS) (any, error)
}

var pages = []page{
	{"commands.md", "the help in internal/cli and internal/app/flags.go", commands},
	{"configuration.md", "api/config.schema.json", configuration},
	{"metrics.md", "internal/metrics/names.go and " + alertsFile, monitoring},
	{"reasons.md", "internal/reason, " + statesFile + " and " + statusesFile, reasons},
}

func main() {
	for _, p := range pages {
		text, err := p.generate(os.DirFS("."))
		if err == nil {
			err = os.WriteFile(p.path(), []byte(text), 0o600)
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", p.path(), err)
			os.Exit(1)
		}
	}
}

func (p page) path() string { return path.Join("docs/reference", p.name) }

const (
	beginning = "<!-- Generated"
	end       = "<!-- End of the generated part. -->\n"
)

// generate returns the page with its generated part up to date.
func (p page) generate(project fs.FS) (string, error) {
	old, err := fs.ReadFile(project, p.path())
	if err != nil {
		return "", err
	}
	before, rest, _ := strings.Cut(string(old), beginning)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return "", fmt.Errorf("the page lacks the comments around its generated part; add %q and %q", beginning+" -->\n", end)
	}
	data, err := p.data(project)
	if err != nil {
		return "", err
	}
	var part strings.Builder
	if err := templates.ExecuteTemplate(&part, p.name+".tmpl", data); err != nil {
		return "", err
	}
	notice := beginning + " by make generate from " + p.source + ". Edit the source, not this part. -->"
	return before + notice + "\n\n" + strings.TrimSpace(part.String()) + "\n\n" + end + after, nil
}

//go:embed *.tmpl
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"anchor": strings.NewReplacer(" ", "-").Replace,
	"cell":   strings.NewReplacer("|", `\|`).Replace,
	"codes":  codes,
	"lower":  strings.ToLower,
	"title":  func(word string) string { return strings.ToUpper(word[:1]) + word[1:] },
	"trim":   strings.TrimSpace,
}).ParseFS(templateFiles, "*.tmpl"))

// codes lists words as Markdown code.
func codes(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return "`" + strings.Join(words, "`, `") + "`"
}
