//go:build !windows

package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// Writable reports whether this process may write to a file or folder that exists.
func Writable(path string) bool {
	return unix.Access(path, unix.W_OK) == nil
}

// GiveToFolderOwner gives something that root has just made to the owner of its folder, so that a
// provisioned home stays its user's. For any other user it does nothing.
func GiveToFolderOwner(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	folder, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return err
	}
	return CopyOwner(path, folder)
}

// CopyOwner gives path the owner and group of another file, as far as the system allows: only root
// may give a file away, and not even root on some mounts.
func CopyOwner(path string, from fs.FileInfo) error {
	owner := from.Sys().(*syscall.Stat_t)
	err := os.Lchown(path, int(owner.Uid), int(owner.Gid))
	if refused(err) {
		err = os.Lchown(path, -1, int(owner.Gid))
	}
	if refused(err) {
		return nil
	}
	return err
}

// refused reports whether the system does not allow an operation. That includes EINVAL, which a
// container gives for an owner that it does not map.
func refused(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, unix.EINVAL)
}

// Identity returns a number that a file keeps when it is renamed, and that a copy lacks. It is 0 if unknown.
func Identity(path string) uint64 {
	info, err := os.Lstat(path)
	if err != nil {
		return 0
	}
	return info.Sys().(*syscall.Stat_t).Ino
}

// SyncFolder makes the renames in dir durable, on file systems that can.
func SyncFolder(dir string) error {
	folder, err := os.Open(dir)
	if err == nil {
		err = errors.Join(folder.Sync(), folder.Close())
	}
	if Missing(err) || refused(err) {
		return nil
	}
	return err
}

// tryLock locks the folder itself, so that there is no lock file to write or to leave behind.
func tryLock(dir string) (unlock func(), err error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		_ = folder.Close()
		if errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.EINTR) {
			return nil, errHeld
		}
		return nil, err
	}
	return func() {
		// A child that is between fork and exec shares the lock, so closing alone may not free it.
		_ = unix.Flock(int(folder.Fd()), unix.LOCK_UN)
		_ = folder.Close()
	}, nil
}

// OwnedByRoot reports whether the superuser owns a file.
func OwnedByRoot(info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Uid == 0 }

// IsAdministrator reports whether this process may change machine-wide files.
func IsAdministrator() bool {
	return os.Geteuid() == 0
}

// OthersMayChange reports whether a file or folder belongs to someone who is neither root nor this user, or
// lets anyone replace what is in it.
func OthersMayChange(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	owner := int(info.Sys().(*syscall.Stat_t).Uid)
	openToAll := info.Mode()&0o002 != 0 && info.Mode()&fs.ModeSticky == 0
	return openToAll || (owner != 0 && owner != os.Geteuid())
}

// ShareNewFiles makes what this process creates readable by everyone and writable by its owner alone,
// whatever the umask was, until restore is called.
func ShareNewFiles() (restore func()) {
	old := unix.Umask(0o022)
	return func() { unix.Umask(old) }
}
