//go:build !windows

package paths

import (
	"os"

	"golang.org/x/sys/unix"
)

// IsReadOnlyFolder reports whether dir is a folder in which this user cannot make a file. It heeds the mode
// even for root, as a plan does.
func IsReadOnlyFolder(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && (info.Mode()&0o222 == 0 || unix.Access(dir, unix.W_OK) != nil)
}
