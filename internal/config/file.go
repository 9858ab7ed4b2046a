package config

import (
	"errors"

	"github.com/goccy/go-yaml/ast"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/wobump/wobump/internal/smallfile"
)

// A mainFile is the file that --config names, as it was written.
type mainFile struct {
	root place

	Listen        string
	WebhookListen string `json:"webhook_listen"`
	MetricsListen string `json:"metrics_listen"`
	TLS           TLS
	Log           Log
	Database      string
	CAFile        string `json:"ca_file"`
	SweepInterval string `json:"sweep_interval"`
	CheckInterval string `json:"check_interval"`
	Retention     string
	StuckAfter    string `json:"stuck_after"`
	Terraform     terraformSection
	Azure         Azure
	Webhook, API  callersSection
	Notifications []channelEntry
	Defaults      optionsEntry
	IgnoreUses    []ignoreEntry `json:"ignore_uses"`
	Include       []string
	Bindings      []bindingEntry
}

// saysNoBindings reports whether the file has "bindings: []".
func (f *mainFile) saysNoBindings() bool { return f.Bindings != nil && len(f.Bindings) == 0 }

// defaultMain returns a main file that sets nothing.
func defaultMain(path string) *mainFile {
	return &mainFile{
		root:   newDocument(path),
		Listen: ":8080", Database: "wobump.db",
		SweepInterval: "5m", CheckInterval: "1h", Retention: "400d", StuckAfter: "2m",
		Log:       Log{Level: "info", Format: "auto"},
		Terraform: terraformSection{Address: "https://app.terraform.io", PollInterval: "1s", RateLimit: 28, MaxRuns: 10, Workspaces: []string{"*"}},
		Azure:     Azure{Cloud: "public", Credential: "environment"},
	}
}

// parseMain rejects the file's root if the file gives nothing to go on with.
func parseMain(raw rawFile) *mainFile {
	f := defaultMain(raw.path)
	if !decodeFile(raw, f.root, schemas().main, f, "give --config the path of a readable YAML file, or create one with wobump discover --bindings bindings.d") {
		// A file is empty for a moment while it is saved, and a reload must not drop every binding.
		f.root.onLine(1).reject("the file is empty", `write the configuration; for no bindings, write "bindings: []"`)
	}
	return f
}

// A bindingsFile is an included file, or the bindings of the main one.
type bindingsFile struct {
	root     place
	Bindings []bindingEntry
}

// readBindings returns the main file's bindings, and those of the included files until there are too many faults to show.
func (l *loader) readBindings(main *mainFile) []bindingsFile {
	files := []bindingsFile{{main.root, main.Bindings}}
	var faults int
	for _, path := range l.includedPaths(main.Include, main.root) {
		before := files[len(files)-1].root.doc
		if faults += len(before.faults); faults > maxFaults {
			break
		}
		f := parseIncluded(read(path), before.aliased)
		l.documents, files = append(l.documents, f.root.doc), append(files, f)
	}
	return files
}

// parseIncluded goes on from the count of aliased values in the files before it.
func parseIncluded(raw rawFile, aliased int) bindingsFile {
	f := bindingsFile{root: newDocument(raw.path)}
	f.root.doc.aliased = aliased
	decodeFile(raw, f.root, schemas().included, &f, "make the file readable, or remove it from include")
	return f
}

// decodeFile reports whether it found a value in the file. It rejects a file that it cannot read or parse.
func decodeFile[T any](raw rawFile, root place, schema *jsonschema.Schema, into *T, ifUnreadable string) bool {
	if _, tooLarge := errors.AsType[smallfile.TooLargeError](raw.err); tooLarge {
		ifUnreadable = spreadBindings
	}
	if raw.err != nil {
		root.reject("the file cannot be read: "+raw.err.Error(), ifUnreadable)
		return false
	}
	syntax := parseYAML(root, tidy(string(smallfile.Text(raw.content))))
	if syntax == nil || syntax.Type() == ast.NullType {
		return false
	}
	root.doc.outline = outlineOf(syntax, "", lineOf(syntax))
	decode(root, syntax, schema, into)
	return true
}

// A rawFile is a file's content, or why it cannot be read.
type rawFile struct {
	path    string
	content []byte
	err     error
}

func read(path string) rawFile {
	content, err := readFile(path)
	return rawFile{path, content, err}
}

func readFile(path string) ([]byte, error) { return smallfile.Read(path, maxFileSize) }
