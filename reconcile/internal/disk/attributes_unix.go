//go:build linux || darwin

package disk

import (
	"strings"

	"golang.org/x/sys/unix"
)

// CopyAttributes gives a file the extended attributes of another, as far as the system allows.
// On Linux they hold its access list and its SELinux label.
func CopyAttributes(path, from string) {
	buffer := make([]byte, 64<<10) // Linux stores at most this much under one name.
	size, err := unix.Listxattr(from, buffer)
	if err != nil || size == 0 {
		return
	}
	for name := range strings.SplitSeq(string(buffer[:size-1]), "\x00") {
		if size, err := unix.Getxattr(from, name, buffer); err == nil {
			_ = unix.Setxattr(path, name, buffer[:size], 0)
		}
	}
}
