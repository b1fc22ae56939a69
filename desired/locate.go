package desired

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/schemas"
)

// Locate returns the base that a configuration was applied to, or would be. It works when
// repositories are gone, and when the file no longer validates or has been deleted.
func Locate(options Options) (base string, err error) {
	m := options.Machine
	src, err := find(options)
	if missing := (missingError{}); errors.As(err, &missing) {
		if missing.base != "" {
			return missing.base, nil
		}
		if base, ok := appliedFrom(m, missing.file); ok {
			return base, nil
		}
	}
	if errors.As(err, new(nowhereError)) {
		// The file is gone, but the user stands in its base.
		for base := range schemas.Bases(m) {
			if within(base.Dir, schemas.RealPath(m.Dir)) {
				return base.Dir, nil
			}
		}
	}
	if err != nil {
		return "", err
	}
	l, err := newLoader(m, src, nil)
	if err != nil {
		if base, ok := appliedFrom(m, src.file); ok {
			return base, nil
		}
		return src.dir, nil //nolint:nilerr // a file that cannot be read names no other base
	}
	base = l.base()
	if isInstalled(base) && (src.named || base == src.dir) {
		return base, nil
	}
	if applied, ok := appliedFrom(m, src.file); ok {
		return applied, nil
	}
	if sibling, ok := siblingBase(m, src.dir); ok && !src.named && !options.ReadOnly {
		return sibling, nil
	}
	// A file that came with a clone must not aim destroy at somebody's other base.
	return base, l.confine(&State{Base: base}, nil)
}

func isInstalled(base string) bool {
	return exists(filepath.Join(schemas.StateDir(base), schemas.InstallFile))
}

// isOwnBase is false for a state folder that came with a clone.
func isOwnBase(m schemas.Machine, dir string) bool {
	return slices.Contains(listedBases(m), dir) && isInstalled(dir)
}

func projectsOf(base string) []schemas.Project {
	var projects schemas.Projects
	_ = schemas.ReadState(filepath.Join(schemas.StateDir(base), schemas.ProjectsFile), &projects) // without it, none is counted
	return projects.Projects
}

func listedBases(m schemas.Machine) []string {
	var list schemas.BaseList
	_ = schemas.ReadState(schemas.BaseListPath(m), &list) // without it, no base is known
	return list.Bases
}

// appliedFrom returns the newest base that was applied from a file.
func appliedFrom(m schemas.Machine, file string) (string, bool) {
	for _, base := range slices.Backward(listedBases(m)) {
		var install schemas.Install
		err := schemas.ReadState(filepath.Join(schemas.StateDir(base), schemas.InstallFile), &install)
		if err == nil && file != "" && install.Config == file {
			return base, true
		}
	}
	return "", false
}
