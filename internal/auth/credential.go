// Package auth holds credentials without ever printing them, and tells callers apart by token.
package auth

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/wobump/wobump/internal/smallfile"
)

const maxFileSize = 64 << 10

// A Credential is a secret from an environment variable or a file. However it is printed or
// encoded, it shows only where it comes from.
type Credential struct {
	// source says where a value came from, and path is the file to read if there is none.
	source, path string
	// value is a pointer because fmt calls no method on a Credential in an unexported field, and
	// would print a string.
	value *string
}

// FromEnv returns the credential that the environment variable name holds as value.
func FromEnv(name, value string) Credential {
	return Credential{source: "environment variable " + name, value: &value}
}

// FromEntry returns the credential that a file of several, at path, held under a name.
func FromEntry(name, path, value string) Credential {
	return Credential{source: "entry " + name + " of file " + path, value: &value}
}

// FromFile returns the credential that the file at path holds whenever it is asked for.
func FromFile(path string) Credential { return Credential{path: path} }

// Value returns the secret without the white space around it. The error wraps one that does not
// name the source.
func (c Credential) Value() (string, error) {
	value, err := c.read()
	if err != nil {
		return "", fmt.Errorf("reading %s: %w", c, err)
	}
	return value, nil
}

func (c Credential) read() (string, error) {
	if c.value != nil {
		return singleLine([]byte(*c.value))
	}
	// There is no cache: a read costs little more than the stat that would check one, and it
	// misses no change, whatever the file's times and links say.
	content, err := smallfile.Read(c.path, maxFileSize)
	if err != nil {
		return "", err
	}
	return singleLine(content)
}

func singleLine(content []byte) (string, error) {
	text := strings.TrimSpace(string(smallfile.Text(content)))
	switch {
	case strings.ContainsFunc(text, unicode.IsControl):
		return "", errors.New("it is not a single line of text")
	case text == "":
		return "", errors.New("it is empty")
	}
	return text, nil
}

// String says where the credential comes from.
func (c Credential) String() string {
	switch {
	case c.value != nil:
		return c.source
	case c.path != "":
		return "file " + c.path
	default:
		return "no credential"
	}
}

// Format prints String under every verb.
func (c Credential) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, c.String()) }

// MarshalText encodes the credential as String.
func (c Credential) MarshalText() ([]byte, error) { return []byte(c.String()), nil }
