package process

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// describe returns a process's arguments and its parent, or nothing.
func describe(pid int) (args []string, parent int) {
	if info, err := unix.SysctlKinfoProc("kern.proc.pid", pid); err == nil {
		parent = int(info.Eproc.Ppid)
	}
	// The number of arguments, the program's path, padding, the arguments, and the environment.
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil, parent
	}
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	args = strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return args[:min(len(args), int(binary.NativeEndian.Uint32(data)))], parent
}
