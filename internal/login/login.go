// Package login finds the token for HCP Terraform where Terraform's users keep it.
package login

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"github.com/wobump/wobump/internal/auth"
	"github.com/wobump/wobump/internal/smallfile"
)

const (
	hostPrefix  = "TF_TOKEN_"
	maxFileSize = 1 << 20
)

// Token returns the first of TFE_TOKEN, the host's TF_TOKEN_ variable, and the host's entry in the file that terraform login
// writes. The host may have a port, and environ is as os.Environ returns it. An error reads "cause; remedy".
func Token(host string, environ []string) (auth.Credential, error) {
	token, err := find(host, variablesOf(environ))
	if err != nil {
		return token, err
	}
	if _, err := token.Value(); err != nil {
		return auth.Credential{}, fmt.Errorf("%w; put only the token there", err)
	}
	return token, nil
}

func find(host string, variables map[string]string) (auth.Credential, error) {
	if value, set := variables["TFE_TOKEN"]; set {
		return auth.FromEnv("TFE_TOKEN", value), nil
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if spelling, ok := strings.CutPrefix(name, hostPrefix); ok && sameHost(fromVariableName.Replace(spelling), host) {
			return auth.FromEnv(name, variables[name]), nil
		}
	}
	path := credentialsFile(variables, runtime.GOOS)
	entries, err := readEntries(path)
	if err != nil {
		return auth.Credential{}, fmt.Errorf("%s cannot be read: %w; fix or remove the file, and run terraform login %s", path, err, host)
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if sameHost(name, host) {
			return auth.FromEntry(name, path, entries[name].Token), nil
		}
	}
	return auth.Credential{}, fmt.Errorf("there is no token for %s; set TFE_TOKEN, or run terraform login %[1]s", host)
}

// variablesOf leaves out the empty ones, since that is how a pipeline passes a secret that it lacks.
func variablesOf(environ []string) map[string]string {
	variables := map[string]string{}
	for _, entry := range environ {
		if name, value, _ := strings.Cut(entry, "="); strings.TrimSpace(value) != "" {
			variables[name] = value
		}
	}
	return variables
}

// fromVariableName undoes Terraform's spelling of the characters that shells do not allow in a name.
var fromVariableName = strings.NewReplacer("__", "-", "_", ".")

// sameHost compares as Terraform does: case, Punycode and the port 443 make no difference, and any other port does.
func sameHost(a, b string) bool {
	normal := func(host string) string {
		name, port, _ := strings.Cut(strings.TrimSuffix(host, ":443"), ":")
		if ascii, err := idna.Lookup.ToASCII(name); err == nil {
			name = ascii
		}
		return name + ":" + port
	}
	return normal(a) == normal(b)
}

// credentialsFile returns "" if there is no home folder, so that no file in the working directory is taken for it.
func credentialsFile(variables map[string]string, system string) string {
	home, folder := variables["HOME"], ".terraform.d"
	if system == "windows" {
		home, folder = variables["APPDATA"], "terraform.d"
	}
	if home == "" {
		return ""
	}
	return filepath.Join(home, folder, "credentials.tfrc.json")
}

type entry struct{ Token string }

func readEntries(path string) (map[string]entry, error) {
	content, err := smallfile.Read(path, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(content) == 0 {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var file struct{ Credentials map[string]entry }
	if json.Unmarshal(smallfile.Text(content), &file) != nil {
		// The decoder's error could quote a token.
		return nil, errors.New("it is not the JSON that terraform login writes")
	}
	return file.Credentials, nil
}
