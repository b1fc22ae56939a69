//go:build !windows

package paths

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// IsReadOnlyFolder reports whether dir is a folder in which this user cannot make a file. It heeds the mode
// even for root, as a plan does.
func IsReadOnlyFolder(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && (info.Mode()&0o222 == 0 || unix.Access(dir, unix.W_OK) != nil)
}

// AnotherUserMayChange reports whether anyone may write a file, or it belongs to neither root nor this user.
// A link that another user has made counts too.
func AnotherUserMayChange(path string) bool {
	link, linkErr := os.Lstat(path)
	target, targetErr := os.Stat(path)
	if linkErr != nil || targetErr != nil {
		return false
	}
	return hasAnotherOwner(link) || hasAnotherOwner(target) || target.Mode()&0o002 != 0
}

func hasAnotherOwner(info os.FileInfo) bool {
	owner := int(info.Sys().(*syscall.Stat_t).Uid)
	return owner != 0 && owner != os.Geteuid()
}
