// Command x7 installs hooks for coding agents, and counts the lines that those agents write.
package main

import (
	"os"
	"slices"

	"github.com/x7-code-line/x7/runtime"
	"github.com/x7-code-line/x7/schemas"
)

func main() {
	args := os.Args[1:]
	// A hook skips the command tree: building it takes time, and a flag that it refused would block an editor.
	if len(args) > 0 && runtime.IsHook(args[0]) && !slices.Contains(args, "--help") && !slices.Contains(args, "-h") {
		runHook(args[0], args[1:])
		return
	}
	if len(args) > 1 && args[0] == schemas.PortableCommand && args[1] != "--help" && args[1] != "-h" {
		os.Exit(runPortable(args))
	}
	os.Exit(runCommand(args))
}
