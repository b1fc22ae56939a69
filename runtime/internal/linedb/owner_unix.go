//go:build unix

package linedb

import (
	"os"
	"syscall"
)

// giveToOwnerOf hands what root has made, as in a dev container, to the user who owns a folder.
func giveToOwnerOf(folder string, paths ...string) {
	info, err := os.Stat(folder)
	if err != nil || os.Geteuid() != 0 {
		return
	}
	if owner, ok := info.Sys().(*syscall.Stat_t); ok {
		for _, path := range paths {
			_ = os.Lchown(path, int(owner.Uid), int(owner.Gid))
		}
	}
}
