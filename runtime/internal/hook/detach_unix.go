//go:build !windows

package hook

import "syscall"

// detached lets a child outlive the hook, whose process group an editor may end.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true}
}
