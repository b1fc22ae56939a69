package dispatch

import (
	"os/exec"
	"strconv"
)

// endTreeOnCancel has a command's whole tree of processes killed when it is cancelled.
func endTreeOnCancel(cmd *exec.Cmd) {
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
}
