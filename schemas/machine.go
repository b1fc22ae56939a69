package schemas

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
)

// Machine is all that x7 takes from its surroundings, so that a caller can supply other ones.
type Machine struct {
	OS   string   // as runtime.GOOS spells it; decides how commands and lists are written
	Home string   // absolute
	Dir  string   // the working folder, absolute
	Env  []string // NAME=value; also the environment of every program that x7 starts
}

// ThisMachine describes the running process. With an error, the root stands for the folder that is unknown.
func ThisMachine() (m Machine, err error) {
	const root = string(os.PathSeparator)
	home, noHome := os.UserHomeDir()
	dir, noDir := os.Getwd()
	if noHome != nil {
		home, err = root, fmt.Errorf("cannot find the home folder: %w", noHome)
	}
	if noDir != nil {
		dir, err = root, fmt.Errorf("cannot find the working folder: %w", noDir)
	}
	return Machine{OS: runtime.GOOS, Home: home, Dir: dir, Env: os.Environ()}, err
}

// Debugging reports whether X7_CODE_LINE_DEBUG asks x7 to show its work on standard error.
func (m Machine) Debugging() bool {
	value := strings.ToLower(strings.TrimSpace(m.Getenv("X7_CODE_LINE_DEBUG")))
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, value)
}

// Getenv returns a variable's value, or "" if it is not set. The last setting wins.
func (m Machine) Getenv(name string) string {
	if name == "" {
		return "" // Windows has entries such as =C:=C:\, which are no variables.
	}
	for i := len(m.Env) - 1; i >= 0; i-- {
		key, value, _ := strings.Cut(m.Env[i], "=")
		if key == name || m.OS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}
