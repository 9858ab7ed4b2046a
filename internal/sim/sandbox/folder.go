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

// commandScript runs a program with the given environment and no other, so that it finds none of the user's tokens.
const commandScript = `#!/bin/sh
case "${SANDBOX_ROLE:-operator}" in
  operator) token=%s ;;
  viewer) token=%s ;;
  admin) token=%s ;;
  team) token=%s ;;
  *) echo 'SANDBOX_ROLE must be operator, viewer, admin or team.' >&2; exit 2 ;;
esac
exec env -i TERM="$TERM" NO_COLOR="$NO_COLOR" %s \
  WOBUMP_API_TOKEN="$token" %s "$@"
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

// writeCommands writes bin/wobump and bin/wobump-server, which run the real programs against the sandbox, and
// bin/sandbox, which works the controls. The command line must lie beside the server's binary.
func (s *Sandbox) writeCommands(server *Server, controls string) error {
	binary, err := filepath.Abs(s.binary)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	env := append(s.CommandEnv(), "WOBUMP_SERVER="+server.URL, controlsVariable+"="+controls)
	for i, setting := range env {
		env[i] = shellWord(setting)
	}
	script := func(program string) *fstest.MapFile {
		text := fmt.Appendf(nil, commandScript, s.APIToken, s.ViewerToken, s.AdminToken, s.TeamToken, strings.Join(env, " \\\n  "), program)
		return &fstest.MapFile{Data: text, Mode: 0o700}
	}
	return os.CopyFS(s.dir, fstest.MapFS{
		"bin/wobump":        script(shellWord(filepath.Join(filepath.Dir(binary), "wobump"))),
		"bin/wobump-server": script(shellWord(binary)),
		"bin/sandbox":       script(shellWord(self) + " control"),
	})
}

// CommandEnv is the whole environment for a command that has no configuration file to name the organization and the proxy's CA.
func (s *Sandbox) CommandEnv() []string {
	return slices.Concat(s.Env, []string{"TFE_ORGANIZATION=" + sim.Organization, "SSL_CERT_FILE=" + s.caFile(), "HOME=" + s.dir})
}

func shellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
