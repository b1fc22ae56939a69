package desired

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

// source is where a configuration comes from.
type source struct {
	dir   string // relative paths start here; free of symlinks
	file  string // in dir, and perhaps a link; "" when the defaults serve
	named bool   // the user chose it, so that it may configure anything
	gone  string // the file that the base was applied from, where the defaults serve in its place
}

func (s source) localFile() string { return filepath.Join(s.dir, schemas.LocalConfigFile) }

// sourceAt follows links to the file's folder but not the file's own: a dotfile manager's link
// stands where the user means the file to be. An x7.local.yaml stands for the x7.yaml beside it.
func sourceAt(path string, named bool) source {
	dir := schemas.RealPath(filepath.Dir(path))
	src := source{dir: dir, file: filepath.Join(dir, filepath.Base(path)), named: named}
	if src.file == src.localFile() {
		src.file = filepath.Join(dir, schemas.ConfigFile)
	}
	return src
}

// userFile is the personal x7.yaml. macOS gets ~/.config too, as with most command-line tools.
func userFile(m schemas.Machine) string {
	dir := m.Getenv("XDG_CONFIG_HOME")
	if !isAbsolute(m, dir) {
		dir = filepath.Join(m.Home, ".config")
		if m.OS == "windows" {
			dir = cmp.Or(m.Getenv("APPDATA"), filepath.Join(m.Home, "AppData", "Roaming"))
		}
	}
	return filepath.Join(dir, "x7", schemas.ConfigFile)
}

// namedFile returns the file that -f or X7_CONFIG names, or "". A folder stands for its x7.yaml.
func namedFile(options Options) string {
	m := options.Machine
	name := cmp.Or(options.File, m.Getenv("X7_CONFIG"))
	if name == "" {
		return ""
	}
	path := absolute(m, m.Dir, name)
	if notFolder(path) == "" {
		return filepath.Join(path, schemas.ConfigFile)
	}
	return path
}

// nowhereError means that a search came to its end.
type nowhereError struct{ dir string }

func (e nowhereError) Error() string {
	return fmt.Sprintf("no %s in or above %s, which is not a git repository either: "+
		"run x7 in a repository, name a file with -f, or write one with `x7 init`", schemas.ConfigFile, e.dir)
}

// missingError is a file that was named or applied, and is not there.
type missingError struct {
	file, base string // the base, if one remembers the file
}

func (e missingError) Error() string {
	if e.base != "" {
		return fmt.Sprintf("%s, which the base %s was applied from, no longer exists: "+
			"put it back, name another with -f, or run `x7 destroy`", e.file, e.base)
	}
	return fmt.Sprintf("%s, named by -f or X7_CONFIG, does not exist: check the path, or write it with `x7 init`", e.file)
}

// find looks in the order that docs/configuration.md gives.
func find(options Options) (source, error) {
	m := options.Machine
	if path := namedFile(options); path != "" {
		src := sourceAt(path, true)
		if !exists(path) {
			return source{}, missingError{file: filepath.Join(src.dir, filepath.Base(path))}
		}
		if !exists(src.file) {
			src.file = "" // the local file is named, and overrides the defaults
		}
		return src, nil
	}
	if src, ok, err := searchUpward(m, m.Dir); ok && !options.ReadOnly {
		return appliedTwin(m, src), nil
	} else if ok || err != nil {
		return src, err
	}
	if m.Getenv(schemas.BaseVar) != "" {
		return sourceOfNamedBase(m)
	}
	here := schemas.RealPath(m.Dir)
	repo, inRepo := schemas.FindRepository(here)
	if inRepo {
		if base, ok := schemas.BaseCounting(m, repo); ok {
			return sourceOfBase(m, base.Dir)
		}
	}
	for _, dir := range []string{here, repo.Root} {
		if isOwnBase(m, dir) { // applied from a file that lies elsewhere, or has another name
			return sourceOfBase(m, dir)
		}
	}
	if old := oldBaseFor(m); old != "" && old != repo.Root {
		return source{}, fmt.Errorf("x7-code-line is installed from %s, which has no %s yet: upgrade it with `x7 install --dir ...` in that folder",
			old, schemas.ConfigFile)
	}
	if src, ok, err := sourceIn(m, filepath.Dir(userFile(m))); ok || err != nil {
		return src, err
	}
	if !inRepo {
		return source{}, nowhereError{m.Dir}
	}
	return source{dir: repo.Root}, nil
}

// appliedTwin takes a linked worktree's copy of a file for the one that the repository is already
// counted from, since a repository has one base.
func appliedTwin(m schemas.Machine, src source) source {
	base, ok := siblingBase(m, src.dir)
	if !ok {
		return src
	}
	twin, _ := sourceOfBase(m, base) // one that is lost has no file
	theirs, _ := readFile(twin.file)
	ours, _ := readFile(src.file)
	if theirs == nil || !bytes.Equal(ours, theirs) {
		return src
	}
	return twin
}

// siblingBase returns the base that counts the linked worktree around dir, if it lies in a working
// tree of the same repository.
func siblingBase(m schemas.Machine, dir string) (string, bool) {
	repo, ok := schemas.FindRepository(dir)
	if !ok || repo.GitDir == repo.CommonDir {
		return "", false
	}
	base, ok := schemas.BaseCounting(m, repo)
	if !ok {
		return "", false
	}
	around, _ := schemas.FindRepository(base.Dir)
	return base.Dir, around.CommonDir == repo.CommonDir
}

func sourceOfNamedBase(m schemas.Machine) (source, error) {
	dir := schemas.RealPath(absolute(m, m.Dir, m.Getenv(schemas.BaseVar)))
	if !isInstalled(dir) && oldInstallIn(dir) == "" && !exists(filepath.Join(dir, schemas.ConfigFile)) {
		return source{}, fmt.Errorf("%s names %s, where x7 is not installed: correct or unset it", schemas.BaseVar, dir)
	}
	return sourceOfBase(m, dir)
}

func searchUpward(m schemas.Machine, start string) (source, bool, error) {
	for dir := schemas.RealPath(start); ; dir = filepath.Dir(dir) {
		if src, ok, err := sourceIn(m, dir); ok || err != nil || dir == filepath.Dir(dir) {
			return src, ok, err
		}
	}
}

// sourceIn returns a folder's x7.yaml. A file that was meant as one is not passed over in silence.
func sourceIn(m schemas.Machine, dir string) (source, bool, error) {
	for _, name := range []string{schemas.ConfigFile, schemas.LocalConfigFile} {
		path := filepath.Join(dir, name)
		if exists(path) {
			continue
		}
		for _, meant := range []string{strings.TrimSuffix(path, "yaml") + "yml", path + ".txt"} {
			if exists(meant) {
				return source{}, false, fmt.Errorf("%s is not read: rename it to %s", meant, name)
			}
		}
	}
	path := filepath.Join(dir, schemas.ConfigFile)
	if !exists(path) {
		return source{}, false, nil
	}
	return searched(m, path), true, nil
}

// searched trusts the personal file by whatever way it was reached.
func searched(m schemas.Machine, path string) source {
	src := sourceAt(path, false)
	src.named = src.file == sourceAt(userFile(m), false).file
	return src
}

// sourceOfBase returns what a base was last applied from.
func sourceOfBase(m schemas.Machine, base string) (source, error) {
	var install schemas.Install
	err := schemas.ReadState(filepath.Join(schemas.StateDir(base), schemas.InstallFile), &install)
	if errors.As(err, new(*json.SyntaxError)) {
		return source{}, fmt.Errorf("%w, so x7 cannot tell what the base was applied from: "+
			"name its %s with -f, or delete the damaged file if it had none", err, schemas.ConfigFile)
	} else if err != nil && !os.IsNotExist(err) {
		return source{}, err
	}
	if exists(install.Config) {
		return searched(m, install.Config), nil
	}
	if src, ok, err := sourceIn(m, base); ok || err != nil {
		return src, err
	}
	// The defaults stand in only for a repository's own file, and only if no other loses its hooks.
	elsewhere := func(project schemas.Project) bool { return project.Path != base }
	_, isRepo := schemas.RepositoryAt(base)
	if install.Config != "" && (!isRepo || filepath.Dir(install.Config) != base || slices.ContainsFunc(projectsOf(base), elsewhere)) {
		return source{}, missingError{file: install.Config, base: base}
	}
	return source{dir: base, gone: install.Config}, nil
}
