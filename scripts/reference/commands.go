package main

import (
	"io/fs"
	"strings"

	"github.com/wobump/wobump/internal/app"
	"github.com/wobump/wobump/internal/cli"
)

// A command is one of wobump's, with the parts of its help.
type command struct {
	Path, Group, Short, Examples, Long, Usage, Flags string
}

// flagsWidth keeps a block of flags narrow enough to be read without scrolling.
const flagsWidth = 110

func commands(fs.FS) (any, error) {
	root := cli.Commands()
	var all []command
	for _, group := range root.Groups() {
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID {
				all = append(all, command{
					Path: cmd.CommandPath(), Group: group.Title, Short: cmd.Short, Examples: unindent(cmd.Example),
					Long: cmd.Long, Usage: cmd.UseLine(), Flags: cmd.Flags().FlagUsagesWrapped(flagsWidth),
				})
			}
		}
	}
	return struct {
		Commands   []command
		ServerHelp string
	}{all, app.Help()}, nil
}

// unindent removes the two spaces that a line of examples has in the help.
func unindent(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(text, "\n  ", "\n"))
}
