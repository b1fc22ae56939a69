package paths

import (
	"errors"

	"golang.org/x/sys/windows"
)

// IsReadOnlyFolder reports whether dir is a folder in which this user cannot make a file. For a folder,
// FILE_WRITE_DATA is the right to add a file, and asking for it changes nothing.
func IsReadOnlyFolder(dir string) bool {
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return false
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, windows.FILE_WRITE_DATA, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err == nil {
		_ = windows.CloseHandle(handle) // Nothing was written.
	}
	return errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// AnotherUserMayChange reports false. The machine's x7.yaml lies under Program Files, which only
// administrators may write.
func AnotherUserMayChange(string) bool { return false }
