package config

import "github.com/wobump/wobump/internal/binding"

// A Purpose says which of the credentials and files that a configuration names must exist. Each needs
// more than the one before it. The configuration's own files are checked in full for every purpose.
type Purpose int

// The purposes.
const (
	// ToRead looks at no variable, and at no file but the configuration's own.
	ToRead Purpose = iota
	// ToCallTerraform needs the token and ca_file, and takes TFE_ADDRESS and TFE_ORGANIZATION.
	ToCallTerraform
	// ToCallBoth also needs the Azure credential.
	ToCallBoth
	// ToServe also needs the callers' tokens, the channels, the certificate and the database's folder.
	ToServe
)

// A Located configuration knows where its bindings were written.
type Located struct {
	*Config
	places map[string]place
}

// LoadFor is [Load] for a program other than the server. What the purpose does not need is left empty.
func LoadFor(purpose Purpose, path string, lookupEnv func(string) (string, bool)) (Located, error) {
	return load(parseMain(read(path)), purpose, Flags{}, lookupEnv)
}

// Place returns the file and the line of one of the bindings.
func (c Located) Place(binding binding.Settings) (file string, line int) {
	at, found := c.places[binding.BindingID()]
	if !found {
		return "", 0
	}
	return at.doc.name, at.line()
}
