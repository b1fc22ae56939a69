package process

import (
	"os"
	"strconv"
	"strings"
)

// describe returns a process's arguments and its parent, or nothing.
func describe(pid int) (args []string, parent int) {
	dir := "/proc/" + strconv.Itoa(pid)
	line, _ := os.ReadFile(dir + "/cmdline")
	stat, _ := os.ReadFile(dir + "/stat")
	// proc_pid_stat(5): the state and the parent follow the name, which may hold anything.
	if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > 1 {
		parent, _ = strconv.Atoi(fields[1])
	}
	return strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00"), parent
}
