// Package build says what a binary was made from.
package build

import (
	"cmp"
	"regexp"
	"runtime/debug"
)

// Info names a binary's source.
type Info struct{ Version, Commit string }

// Stamped returns what the linker has stamped, or else what Go has recorded.
func Stamped(version, commit string) Info {
	info, _ := debug.ReadBuildInfo()
	return Info{version, commit}.completed(info)
}

func (b Info) String() string { return b.Version + " (commit " + b.Commit + ")" }

// pseudoVersion captures the commit in a version that Go has made up for an untagged one.
var pseudoVersion = regexp.MustCompile(`\d{14}-([0-9a-f]{12})$`)

// completed fills what the linker did not stamp from what Go has recorded. info may be nil.
func (b Info) completed(info *debug.BuildInfo) Info {
	var recorded Info
	if info != nil {
		if info.Main.Version != "(devel)" {
			recorded.Version = info.Main.Version
		}
		// go install of a module records no revision.
		if match := pseudoVersion.FindStringSubmatch(recorded.Version); match != nil {
			recorded.Commit = match[1]
		}
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				recorded.Commit = setting.Value
			}
		}
	}
	return Info{cmp.Or(b.Version, recorded.Version, "dev"), cmp.Or(b.Commit, recorded.Commit, "unknown")}
}
