package hook

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached lets a child outlive the hook, whose process group an editor may end.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}
