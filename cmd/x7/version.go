package main

import (
	"cmp"
	"fmt"
	goruntime "runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is stamped by a release build.
var version string

func init() { commands = append(commands, newVersionCommand) }

func describeVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{}
	}
	return fmt.Sprintf("%s %s/%s", versionName(version, info), goruntime.GOOS, goruntime.GOARCH)
}

// versionName prefers a release's stamp, then the module's version, and then the commit that Go has recorded.
func versionName(stamped string, info *debug.BuildInfo) string {
	const unknown = "(devel)"
	if name := cmp.Or(stamped, info.Main.Version, unknown); name != unknown {
		return name
	}
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	name := fmt.Sprintf("%.12s", cmp.Or(settings["vcs.revision"], unknown))
	if settings["vcs.modified"] == "true" {
		name += "+dirty"
	}
	return name
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print x7's version",
		Long: `Print x7's version. A build between releases names its commit, unless Go was told not to
record that (-buildvcs=false).`,
		Example: "  x7 version",
		Args:    cobra.NoArgs,
		Run:     func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "x7", describeVersion()) },
	}
}
