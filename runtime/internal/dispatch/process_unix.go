//go:build unix

package dispatch

import (
	"os/exec"
	"syscall"
)

// endTreeOnCancel gives a command a process group of its own, all of which is killed when it is cancelled.
func endTreeOnCancel(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
