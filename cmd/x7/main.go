// Command x7 installs hooks for coding agents, and counts the lines that those agents write.
package main

import "os"

func main() {
	os.Exit(runCommand(os.Args[1:]))
}
