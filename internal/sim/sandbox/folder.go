package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/wobump/wobump/internal/sim"
	"github.com/wobump/wobump/internal/sim/terraform"
)

// repositories is the part of the sandbox's folder that has each workspace's code, under the workspace's name.
const repositories = "repos"

// commandScript runs the command line with the given environment and no other, so that it finds none of the user's tokens.
const commandScript = `#!/bin/sh
exec env -i TERM="$TERM" NO_COLOR="$NO_COLOR" %s "$@"
`

// writeRepositories gives a person each workspace's code to edit.
func (s *Sandbox) writeRepositories() (err error) {
	for _, ws := range s.World.Workspaces() {
		err = errors.Join(err, WriteFiles(filepath.Join(s.dir, repositories, ws.Name()), ws.Files()))
	}
	return err
}

// readRepository returns a workspace's code as a person has left it.
func (s *Sandbox) readRepository(ws *sim.Workspace) (sim.Files, error) {
	return terraform.ReadFiles(os.DirFS(filepath.Join(s.dir, repositories, ws.Name())))
}

// WriteFiles writes code into a folder that has none of its files.
func WriteFiles(dir string, files sim.Files) error {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return os.CopyFS(dir, tree)
}

// writeCommand writes bin/wobump, which runs the command line that lies beside the server's binary against the sandbox.
func (s *Sandbox) writeCommand(server *Server) error {
	program, err := filepath.Abs(filepath.Join(filepath.Dir(s.binary), "wobump"))
	if err != nil {
		return err
	}
	words := slices.Concat(s.CommandEnv(), []string{"WOBUMP_SERVER=" + server.URL, program})
	for i, word := range words {
		words[i] = shellWord(word)
	}
	script := fmt.Appendf(nil, commandScript, strings.Join(words, " \\\n  "))
	return os.CopyFS(s.dir, fstest.MapFS{"bin/wobump": {Data: script, Mode: 0o700}})
}

// CommandEnv is the whole environment for a command that has no configuration file to name the organization and the proxy's CA.
func (s *Sandbox) CommandEnv() []string {
	return slices.Concat(s.Env, []string{"TFE_ORGANIZATION=" + sim.Organization, "SSL_CERT_FILE=" + s.caFile(), "HOME=" + s.dir})
}

func shellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
