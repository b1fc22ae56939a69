package process

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// describe returns a process's arguments and its parent, or nothing.
func describe(pid int) (args []string, parent int) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return nil, 0
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var basic windows.PROCESS_BASIC_INFORMATION
	if windows.NtQueryInformationProcess(handle, windows.ProcessBasicInformation, unsafe.Pointer(&basic), uint32(unsafe.Sizeof(basic)), nil) == nil {
		parent = int(basic.InheritedFromUniqueProcessId)
	}
	// The answer is a string's header, followed by the text that it points to.
	var line struct {
		header windows.NTUnicodeString
		text   [1 << 15]uint16
	}
	if windows.NtQueryInformationProcess(handle, windows.ProcessCommandLineInformation, unsafe.Pointer(&line), uint32(unsafe.Sizeof(line)), nil) == nil {
		args, _ = windows.DecomposeCommandLine(windows.UTF16ToString(line.text[:line.header.Length/2]))
	}
	return args, parent
}
