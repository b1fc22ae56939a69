package git

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

// Hooks is where git looks for a working tree's hook files.
type Hooks struct {
	Dir     string   // Dir is absolute and free of symlinks.
	Setting *Setting // Setting is the core.hooksPath that names Dir, with ~ expanded, or nil if none is set.
	Scope   string   // Scope is the part of the configuration that has Setting: system, global, local, worktree or command.
}

// FindHooks agrees with `git rev-parse --git-path hooks`. It usually starts git once, and not at all if no
// configuration file could set core.hooksPath.
func FindHooks(m schemas.Machine, repo schemas.Repository) (Hooks, error) {
	defaultHooks := Hooks{Dir: schemas.RealPath(filepath.Join(repo.CommonDir, "hooks"))}
	files, known := configFiles(m, repo)
	if known && !slices.ContainsFunc(files, maySetHooksPath) {
		return defaultHooks, nil
	}
	found, err := HooksPaths(m, repo)
	if err != nil || len(found) == 0 {
		return defaultHooks, err
	}
	last := found[len(found)-1]
	// Git joins the setting to a hook's name with a slash, so an empty one is the root folder.
	dir := filepath.FromSlash(cmp.Or(last.Value, "/"))
	if !filepath.IsAbs(dir) && !os.IsPathSeparator(dir[0]) {
		dir = repo.Root + string(filepath.Separator) + dir // The path is not cleaned, since .. may follow a link.
	}
	return Hooks{Dir: schemas.RealPath(dir), Setting: &last, Scope: scopeOf(m, repo, last)}, nil
}

// HooksPaths returns each core.hooksPath that is set, with ~ expanded, the weakest first.
func HooksPaths(m schemas.Machine, repo schemas.Repository) ([]Setting, error) {
	return settings(m, repo, "--type=path", "--get-regexp", `^core\.hookspath$`)
}

// configFiles returns every file that git-config(1) lists, unless only git knows where one is.
func configFiles(m schemas.Machine, repo schemas.Repository) (files []string, known bool) {
	path, err := programPath(m)
	if err != nil {
		return nil, false
	}
	files = []string{filepath.Join(repo.CommonDir, "config"), filepath.Join(repo.GitDir, "config.worktree")}
	switch system := m.Getenv("GIT_CONFIG_SYSTEM"); {
	case slices.Contains([]string{"1", "true"}, m.Getenv("GIT_CONFIG_NOSYSTEM")):
		// Git reads no system file.
	case runtime.GOOS != "linux": // Apple's git has a further file of its own.
		return nil, false
	case system != "":
		files = append(files, system)
	case schemas.RealPath(path) == "/usr/bin/git": // Any other git has its own place compiled in.
		files = append(files, "/etc/gitconfig")
	default:
		return nil, false
	}
	if global := m.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		files = append(files, global)
	} else {
		home := m.Getenv("HOME")
		files = append(files, filepath.Join(home, ".gitconfig"),
			filepath.Join(cmp.Or(m.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "config"))
	}
	return files, !slices.ContainsFunc(files, func(file string) bool { return !filepath.IsAbs(file) })
}

// maySetHooksPath returns false only if a file cannot set core.hooksPath. A search for the word is enough,
// since git does not let a key or a section's name be split or escaped.
func maySetHooksPath(file string) bool {
	info, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) || file == os.DevNull {
		return false
	} else if err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return true
	}
	data, err := os.ReadFile(file)
	text := strings.ToLower(string(data))
	return err != nil || strings.Contains(text, "hookspath") || strings.Contains(text, "[include")
}
