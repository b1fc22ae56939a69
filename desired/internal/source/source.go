// Package source decides which x7.yaml a command is about. It parses no YAML, and writes nothing.
package source

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired/internal/bases"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/schemas"
)

// Source is where a configuration comes from.
type Source struct {
	Dir  string // Dir is where relative paths start. It is free of symlinks.
	File string // File lies in Dir, and may be a link. It is "" when the defaults serve.
	// Trusted is true if the user named the file, or it is their personal one. It may then configure
	// anything, whereas a file that was only found may have come with a clone.
	Trusted bool
	// IsNamed is true if the user named the file.
	IsNamed bool
	// LostFile is the deleted file that the base was applied from, if the defaults serve in its place.
	LostFile string
	// UserDir is set if the user cannot write in Dir. It holds their x7.local.yaml, and is the default base.
	UserDir string
}

// LocalFile returns the path of the x7.local.yaml that this user edits, which need not exist.
func (s Source) LocalFile() string {
	return filepath.Join(cmp.Or(s.UserDir, s.Dir), schemas.LocalConfigFile)
}

// Files returns the paths of the files to merge, the weakest first. They need not exist.
func (s Source) Files() []string {
	files := slices.Compact([]string{filepath.Join(s.Dir, schemas.LocalConfigFile), s.LocalFile()})
	if s.File == "" {
		return files
	}
	return slices.Insert(files, 0, s.File)
}

// Named returns the source of a file that the user has named.
func Named(path string) Source {
	src := at(path)
	src.Trusted, src.IsNamed = true, true
	return src
}

// found returns the source of a file that the user has not named. Only the personal file and the
// machine's are trusted then.
func found(m schemas.Machine, path string) Source {
	src := at(path)
	src.Trusted = IsPersonalFile(m, path) || src.File == at(schemas.SystemConfig(m)).File
	return src
}

// at follows links to the file's folder, but not a link that the file itself is: a dotfile manager's
// link stands where the user means the file to be. An x7.local.yaml stands for the x7.yaml beside it.
func at(path string) Source {
	dir := schemas.RealPath(filepath.Dir(path))
	src := Source{Dir: dir, File: filepath.Join(dir, filepath.Base(path))}
	if src.File == src.LocalFile() {
		src.File = filepath.Join(dir, schemas.ConfigFile)
	}
	return src
}

// PersonalFile returns the path of the user's own x7.yaml. On macOS it lies in ~/.config too, as the
// files of most command-line tools do.
func PersonalFile(m schemas.Machine) string {
	dir := m.Getenv("XDG_CONFIG_HOME")
	if !paths.IsAbsolute(m, dir) {
		dir = filepath.Join(m.Home, ".config")
		if m.OS == "windows" {
			dir = cmp.Or(m.Getenv("APPDATA"), filepath.Join(m.Home, "AppData", "Roaming"))
		}
	}
	return filepath.Join(dir, "x7", schemas.ConfigFile)
}

// IsPersonalFile reports whether path leads to the user's own x7.yaml.
func IsPersonalFile(m schemas.Machine, path string) bool {
	return at(path).File == at(PersonalFile(m)).File
}

// NamedFile returns the file that the value of -f or else X7_CONFIG names, or "" if neither is given.
// A folder stands for its x7.yaml.
func NamedFile(m schemas.Machine, fileFlag string) string {
	name := cmp.Or(fileFlag, m.Getenv("X7_CONFIG"))
	if name == "" {
		return ""
	}
	path := paths.Absolute(m, m.Dir, name)
	if isFolder := paths.WhyNotFolder(path) == ""; isFolder {
		return filepath.Join(path, schemas.ConfigFile)
	}
	return path
}

// InFolder returns a folder's x7.yaml. It is an error if the folder has a file that was meant as
// one, such as x7.yml, since passing over that in silence would mislead.
func InFolder(m schemas.Machine, dir string) (src Source, ok bool, err error) {
	for _, name := range []string{schemas.ConfigFile, schemas.LocalConfigFile} {
		path := filepath.Join(dir, name)
		if paths.Exists(path) {
			continue
		}
		for _, misnamed := range []string{strings.TrimSuffix(path, "yaml") + "yml", path + ".txt"} {
			if paths.Exists(misnamed) {
				return Source{}, false, fmt.Errorf("%s is not read: rename it to %s", misnamed, name)
			}
		}
	}
	path := filepath.Join(dir, schemas.ConfigFile)
	if !paths.Exists(path) {
		return Source{}, false, nil
	}
	return found(m, path), true, nil
}

// ofBase returns what a base was last applied from.
func ofBase(m schemas.Machine, base string) (Source, error) {
	applied, err := bases.ConfigFile(m, base)
	if _, damaged := errors.AsType[*json.SyntaxError](err); damaged {
		return Source{}, fmt.Errorf("%w, so x7 cannot tell which x7.yaml was applied here: "+
			"name its %s with -f, or delete the damaged file if it had none", err, schemas.ConfigFile)
	}
	if err != nil {
		return Source{}, err
	}
	if paths.Exists(applied) {
		return found(m, applied), nil
	}
	src, ok, err := InFolder(m, base)
	if ok || err != nil {
		return src, err
	}
	if applied != "" && !defaultsCanReplace(m, applied, base) {
		return Source{}, MissingFileError{File: applied, Base: base}
	}
	return Source{Dir: base, LostFile: applied}, nil
}

// defaultsCanReplace reports whether a deleted file was a repository's own and counted only that
// repository, so that no other one loses its hooks if the defaults serve.
func defaultsCanReplace(m schemas.Machine, file, base string) bool {
	_, isRepo := schemas.RepositoryAt(base)
	if !isRepo || filepath.Dir(file) != base {
		return false
	}
	return !slices.ContainsFunc(bases.Projects(m, base), func(project schemas.Project) bool { return project.Path != base })
}

// NotFoundError means that the search found no file, and no repository for the defaults to serve.
type NotFoundError struct{ dir string }

func (e NotFoundError) Error() string {
	return fmt.Sprintf("no %s in or above %s, which is not a git repository either: "+
		"run x7 in a repository, name a file with -f, or write one with `x7 init`", schemas.ConfigFile, e.dir)
}

// MissingFileError means that a file was named or applied, and is not there.
type MissingFileError struct {
	File string
	Base string // Base is the base that remembers the file, or "" if the user named it.
}

func (e MissingFileError) Error() string {
	if e.Base != "" {
		return fmt.Sprintf("%s, which was applied to %s, no longer exists: "+
			"put it back, name another with -f, or run `x7 destroy`", e.File, e.Base)
	}
	return fmt.Sprintf("%s, named by -f or X7_CONFIG, does not exist: check the path, or write it with `x7 init`", e.File)
}
