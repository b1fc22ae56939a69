//go:build unix

package trial

import (
	"os/exec"
	"syscall"

	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
)

// isolate gives a command a process group of its own, all of which is killed when it is cancelled.
func isolate(cmd *exec.Cmd, _ survey.Launch) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
