package main

import (
	"runtime/debug"
	"testing"
)

func TestAnUnreleasedBuildNamesItsCommit(t *testing.T) {
	t.Parallel()
	const revision = "0123456789abcdef0123456789abcdef01234567"
	for _, c := range []struct{ stamped, module, revision, modified, want string }{
		{"", "(devel)", "", "", "(devel)"},
		{"", "(devel)", revision, "false", "0123456789ab"},
		{"", "(devel)", revision, "true", "0123456789ab+dirty"},
		{"", "v0.0.0-20260102030405-0123456789ab+dirty", revision, "true", "v0.0.0-20260102030405-0123456789ab+dirty"},
		{"", "v1.2.0", "", "", "v1.2.0"},
		{"", "v1.2.0", revision, "false", "v1.2.0"},
		{"1.2.0", "(devel)", revision, "false", "1.2.0"},
	} {
		info := &debug.BuildInfo{
			Main:     debug.Module{Version: c.module},
			Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: c.revision}, {Key: "vcs.modified", Value: c.modified}},
		}
		if got := versionName(c.stamped, info); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
