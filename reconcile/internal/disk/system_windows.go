package disk

import (
	"io/fs"
	"os"
	"runtime"
	"strings"

	"golang.org/x/sys/windows"
)

// Writable reports whether a file lacks the read-only attribute, which means nothing on a folder.
func Writable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (info.IsDir() || info.Mode()&0o200 != 0)
}

// GiveToFolderOwner does nothing: a new file inherits its folder's access list.
func GiveToFolderOwner(string) error { return nil }

// CopyOwner does nothing, for the same reason as GiveToFolderOwner.
func CopyOwner(string, fs.FileInfo) error { return nil }

// Identity returns a number that a file keeps when it is renamed, and that a copy lacks. It is 0 if unknown.
func Identity(path string) uint64 {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer func() { _ = file.Close() }()
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info); err != nil {
		return 0
	}
	return uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)
}

// SyncFolder does nothing: Windows cannot flush a folder that is open for reading.
func SyncFolder(string) error { return nil }

// tryLock takes a mutex named after the folder. It belongs to a thread, and is freed when that dies.
func tryLock(dir string) (unlock func(), err error) {
	name, err := windows.UTF16PtrFromString(`Global\x7-` + Sum([]byte(strings.ToLower(dir))))
	if err != nil {
		return nil, err
	}
	mutex, err := windows.CreateMutex(nil, false, name)
	if mutex == 0 { // With a handle, the error only says that the mutex existed.
		return nil, err
	}
	runtime.LockOSThread()
	release := func() {
		_ = windows.CloseHandle(mutex)
		runtime.UnlockOSThread()
	}
	event, err := windows.WaitForSingleObject(mutex, 0)
	if event != windows.WAIT_OBJECT_0 && event != windows.WAIT_ABANDONED {
		release()
		if err == nil {
			err = errHeld
		}
		return nil, err
	}
	return func() {
		_ = windows.ReleaseMutex(mutex)
		release()
	}, nil
}

// OwnedByRoot reports false, because Windows has no such user.
func OwnedByRoot(fs.FileInfo) bool { return false }

// IsAdministrator reports whether this process may change machine-wide files.
func IsAdministrator() bool { return windows.GetCurrentProcessToken().IsElevated() }

// OthersMayChange reports false. What x7 runs for every user lies under Program Files, which only
// administrators may write.
func OthersMayChange(string) bool { return false }

// ShareNewFiles does nothing, for the same reason as GiveToFolderOwner.
func ShareNewFiles() (restore func()) { return func() {} }
