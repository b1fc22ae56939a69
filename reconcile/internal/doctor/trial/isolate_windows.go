package trial

import (
	"os/exec"
	"strconv"
	"syscall"

	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
	"github.com/x7-code-line/x7/schemas"
)

// isolate has a command's whole tree of processes killed when it is cancelled.
func isolate(cmd *exec.Cmd, launch survey.Launch) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	if launch.Shell == schemas.Cmd && !launch.Direct {
		// cmd.exe does not undo the quoting that os/exec would add.
		cmd.SysProcAttr.CmdLine = `cmd /d /s /c "` + launch.Command + `"`
	}
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
}
