package schemas

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// SystemRootVar names a folder that stands for the root of the file system in every machine-wide
// path. It lets `scope: system` be tried without touching the machine.
const SystemRootVar = "X7_SYSTEM_ROOT"

// SystemPath is a machine-wide path on each OS, with forward slashes. On Windows it starts with
// %ProgramData% or %ProgramFiles%. Every OS that is not named takes the path for Linux.
type SystemPath struct {
	Linux, Darwin, Windows string
}

// On returns the path on a machine, or "" if its OS has none.
func (p SystemPath) On(m Machine) string {
	path, root := p.Linux, m.Getenv(SystemRootVar)
	switch m.OS {
	case "darwin":
		path = p.Darwin
	case "windows":
		path = p.Windows
	}
	if path == "" {
		return ""
	}
	if rest, hasVariable := strings.CutPrefix(path, "%"); hasVariable {
		variable, below, _ := strings.Cut(rest, "%")
		usual := strings.Replace(variable, "ProgramFiles", "Program Files", 1)
		if root == "" {
			return filepath.Join(cmp.Or(m.Getenv(variable), `C:\`+usual), below)
		}
		path = usual + below
	}
	return filepath.Join(root, path)
}

// SystemFiles says where an editor keeps the hooks that it runs for every user of a machine. The
// zero value says that it has no such place. Names are slash-separated and relative to Dir.
type SystemFiles struct {
	Dir SystemPath
	// Hooks is the file that x7 writes. It is a drop-in if the editor has those.
	Hooks string
	// Settings is the JSON file that takes `settings:`; "" if there is none.
	Settings string
	// Pin, if set, keeps users from switching hooks off.
	Pin *Pin
}

// Pin is a key of a TOML file that x7 sets to true, unless the file sets it already.
type Pin struct {
	File, Table, Key string
}

// HasSystemScope reports whether the editor reads hooks from a machine-wide file.
func (e *Editor) HasSystemScope() bool {
	return e.Files.System.Hooks != ""
}

// AtSystemScope returns the editor as it reads its machine-wide files. They lie in Files.System.Dir.
func (e *Editor) AtSystemScope() *Editor {
	scoped, system := *e, e.Files.System
	scoped.Files.Hooks, scoped.Files.Settings, scoped.Files.Local = system.Hooks, system.Settings, ""
	scoped.OverridingFiles, scoped.Files.DropIns = nil, ""
	return &scoped
}

// SystemConfig returns the machine-wide x7.yaml. On Windows it is not under ProgramData, where any
// user may make a folder.
func SystemConfig(m Machine) string {
	return SystemPath{Linux: "/etc/x7/x7.yaml", Darwin: "/etc/x7/x7.yaml", Windows: "%ProgramFiles%/x7/x7.yaml"}.On(m)
}

// SystemBase returns the base of the machine's one installation at system scope, whichever file that
// is applied from. It is on nobody's base list. It is not under /usr/local, which Homebrew gives to one user.
func SystemBase(m Machine) string {
	return RealPath(SystemPath{Linux: "/opt/x7/system", Darwin: "/opt/x7/system", Windows: "%ProgramFiles%/x7/system"}.On(m))
}

// SystemLauncher returns the x7 that machine-wide hooks call.
func SystemLauncher(m Machine) string {
	return SystemPath{Linux: "/opt/x7/bin/x7", Darwin: "/opt/x7/bin/x7", Windows: "%ProgramFiles%/x7/bin/x7.exe"}.On(m)
}

const userSideName = "system"

// UserSideOfSystem returns the base that owns what the system installation puts into this user's
// repositories. Root writes in no user's folders, so each user's first hook makes it.
func UserSideOfSystem(m Machine) string {
	return RealPath(filepath.Join(m.Home, ".x7", userSideName))
}

// ReadSystemCoverage reads what the system installation tells its users. The error wraps
// fs.ErrNotExist if the machine has none.
func ReadSystemCoverage(m Machine) (AppliedCoverage, error) {
	var applied AppliedCoverage
	err := ReadState(filepath.Join(SystemBase(m), CoverageFile), &applied)
	return applied, err
}

// openUserSide opens UserSideOfSystem. It is a base as soon as root has applied, though its folder may
// not exist yet, and it stays one for as long as it owns git hooks.
func openUserSide(m Machine, dir string) (Base, bool) {
	base := Base{Dir: dir, StateDir: filepath.Join(dir, visibleStateDir), home: m.Home, followsSystem: true}
	standing, hasSystem := readCoverage(filepath.Join(SystemBase(m), CoverageFile))
	if !hasSystem && !exists(filepath.Join(base.StateDir, InstallFile)) {
		return Base{}, false
	}
	base.standing = standing
	return base, true
}

// systemSettings returns the settings of the system installation, with the user's own choice of `enabled`.
func systemSettings(m Machine, users HookState) (HookState, error) {
	applied, err := ReadSystemCoverage(m)
	if err != nil || applied.Settings == nil {
		return users, err
	}
	settings := *applied.Settings
	if !users.GitHooksEnabled || slices.Contains(users.Explicit, "enabled") {
		settings.GitHooksEnabled = users.GitHooksEnabled
	}
	return settings, nil
}
