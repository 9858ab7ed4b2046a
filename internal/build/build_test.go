package build

import (
	"runtime/debug"
	"testing"
)

func TestBuildIsCompletedFromWhatGoRecorded(t *testing.T) {
	const pseudo = "v0.0.0-20260131180000-0123456789ab"
	recorded := func(version string, settings ...debug.BuildSetting) *debug.BuildInfo {
		return &debug.BuildInfo{Main: debug.Module{Version: version}, Settings: settings}
	}
	revision := debug.BuildSetting{Key: "vcs.revision", Value: "0123456789abcdef"}
	for name, tc := range map[string]struct {
		stamped Info
		info    *debug.BuildInfo
		want    Info
	}{
		"stamped":               {Info{"v1.0.0", "fedc"}, recorded(pseudo, revision), Info{"v1.0.0", "fedc"}},
		"built in a checkout":   {Info{}, recorded(pseudo+"+dirty", revision), Info{pseudo + "+dirty", revision.Value}},
		"built without git":     {Info{}, recorded("(devel)"), Info{"dev", "unknown"}},
		"installed at a tag":    {Info{}, recorded("v1.2.3"), Info{"v1.2.3", "unknown"}},
		"installed at a commit": {Info{}, recorded(pseudo), Info{pseudo, "0123456789ab"}},
		"nothing recorded":      {Info{}, nil, Info{"dev", "unknown"}},
	} {
		if got := tc.stamped.completed(tc.info); got != tc.want {
			t.Errorf("%s: got %v, want %v", name, got, tc.want)
		}
	}
}
