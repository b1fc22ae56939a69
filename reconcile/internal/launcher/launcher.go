// Package launcher plans ~/.x7/bin/x7, the one path by which every hook finds x7.
// It reads the launcher, the x7 binary and the folders on PATH. It writes nothing.
package launcher

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/systemwide"
	"github.com/x7-code-line/x7/schemas"
)

// Why is the reason that a plan gives for every change to the launcher.
const Why = "the launcher, by which hooks find x7"

// Name returns the launcher's path as hooks spell it, with no symlink resolved.
func Name(m schemas.Machine) string {
	if systemwide.Is(m) {
		return schemas.SystemLauncher(m)
	}
	name := "x7"
	if m.OS == "windows" {
		name = "x7.exe"
	}
	return filepath.Join(m.Home, ".x7", "bin", name)
}

// Path returns where the launcher itself lies. The symlinks above it are resolved, and it is not.
func Path(m schemas.Machine) string {
	name := Name(m)
	return filepath.Join(schemas.RealPath(filepath.Dir(name)), filepath.Base(name))
}

// Folders returns the folders that exist only to hold the launcher.
func Folders(m schemas.Machine) []string {
	if systemwide.Is(m) {
		return []string{filepath.Dir(Path(m))}
	}
	return []string{filepath.Dir(Path(m)), filepath.Join(schemas.RealPath(m.Home), ".x7")}
}

// StepsToInstall returns the step that makes the launcher run Binary(m, executable), or none if it
// does so already. wasCopy says whether the present launcher is a copy that x7 made, and isCopy says
// the same of the launcher after the step.
func StepsToInstall(m schemas.Machine, executable string, wasCopy bool) (steps []journal.Step, isCopy bool, err error) {
	path, binary := Path(m), Binary(m, executable)
	if binary == "" {
		return nil, false, errors.New("hooks need an x7 to run, and there is none on PATH: install it, or set PlanOptions.Executable")
	}
	if binary == path {
		return nil, wasCopy, nil
	}
	found, err := read(path)
	if err != nil {
		return nil, false, err
	}
	// A link that serves every user could lead to a binary that they cannot run, or that one of them can replace.
	if m.OS == "windows" || builtByGoRun(binary) || systemwide.Is(m) {
		steps, err := stepsToCopy(path, found, binary)
		return steps, true, err
	}
	return stepsToLink(m, path, found, binary), false, nil
}

// StepsToRemove returns the step that deletes the launcher, if there is one. A regular file is
// deleted only if it is a copy that x7 made: any other may be the user's only x7.
func StepsToRemove(m schemas.Machine, isCopy bool) ([]journal.Step, error) {
	path := Path(m)
	found, err := read(path)
	if err != nil || found.Kind == entry.Absent || (found.Kind == entry.File && !isCopy) {
		return nil, err
	}
	return []journal.Step{{Path: path, Before: found, Why: Why}}, nil
}

func stepsToCopy(path string, found journal.Version, binary string) ([]journal.Step, error) {
	sum, err := disk.SumFile(binary)
	if err != nil || sum == found.Sum {
		return nil, err
	}
	copied := journal.Version{Entry: entry.Entry{Kind: entry.File, Mode: 0o755}, Sum: sum, Source: binary}
	return []journal.Step{{Path: path, Before: found, After: copied, Why: Why}}, nil
}

func stepsToLink(m schemas.Machine, path string, found journal.Version, binary string) []journal.Step {
	// A package manager keeps each version in a folder of its own, so only the name on PATH outlives an upgrade.
	target := binary
	if onPath := findOnPath(m); onPath != "" && schemas.RealPath(onPath) == binary {
		target = onPath
	}
	// A link that reaches the binary by some other name stays, so that a run with another PATH finds no drift.
	reachesBinary := found.Kind == entry.Link && schemas.RealPath(path) == binary
	hasBetterTarget := (found.Target == binary || found.Target == linkText(m, path, binary)) && target != binary
	if reachesBinary && !hasBetterTarget {
		return nil
	}
	link := journal.Version{Entry: entry.Entry{Kind: entry.Link, Target: linkText(m, path, target)}}
	return []journal.Step{{Path: path, Before: found, After: link, Why: Why}}
}

// linkText returns how a link names its target. Within the home folder it is relative, so that a copy of
// that folder runs its own x7.
func linkText(m schemas.Machine, link, target string) string {
	home := schemas.RealPath(m.Home)
	relative, err := filepath.Rel(filepath.Dir(link), target)
	if err != nil || !disk.Within(home, link) || !disk.Within(home, target) {
		return target
	}
	return relative
}

// builtByGoRun recognises the two places where `go run` leaves a binary, neither of them for long:
// its work folder (go-build123/b001/exe) and the build cache (a SHA-256 followed by -d).
func builtByGoRun(binary string) bool {
	dir := filepath.Dir(binary)
	name := filepath.Base(dir)
	workDir := filepath.Base(filepath.Dir(filepath.Dir(dir)))
	inWorkDir := name == "exe" && strings.HasPrefix(workDir, "go-build")
	inBuildCache := len(name) == 66 && strings.HasSuffix(name, "-d")
	return inWorkDir || inBuildCache
}

// read returns what lies at the launcher's path. A copy is too large to hold, so it is given by its hash.
func read(path string) (journal.Version, error) {
	var found journal.Version
	info, err := os.Lstat(path)
	if err == nil && info.Mode().IsRegular() {
		found.Kind, found.Mode = entry.File, info.Mode().Perm()
		found.Sum, err = disk.SumFile(path)
	} else {
		found.Entry, err = disk.Read(path)
	}
	if err != nil {
		return found, fmt.Errorf("cannot read the launcher: %w", err)
	}
	return found, nil
}
