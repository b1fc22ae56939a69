// Package firstcommit writes the git configuration by which git 2.54 and later call x7 in a clone that
// has no hooks yet. It touches nothing.
//
// The user's or the system's configuration includes a file of x7's, in repositories below the start of
// a glob. The hooks in that file count the commit and have the repository join, if the glob covers it.
package firstcommit

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/systemwide"
	"github.com/x7-code-line/x7/schemas"
)

// HooksFile is the name of the file that Hooks fills.
const HooksFile = "first-commit.gitconfig"

// namePrefix starts the name of each hook in that file.
const namePrefix = "x7-first-"

// IsHook reports whether a section of git's configuration, such as "hook.lint", is one that Hooks writes.
func IsHook(section string) bool {
	return strings.HasPrefix(section, "hook."+namePrefix)
}

// GitConfig returns the file of git's that takes the Includes. For a user it is not ~/.gitconfig, which
// is often a link into dotfiles, and which VS Code copies into a container only if there is none.
func GitConfig(m schemas.Machine) string {
	if systemwide.Is(m) {
		return schemas.SystemPath{Linux: "/etc/gitconfig", Darwin: "/etc/gitconfig", Windows: "%ProgramFiles%/Git/etc/gitconfig"}.On(m)
	}
	if path := m.Getenv("GIT_CONFIG_GLOBAL"); filepath.IsAbs(path) && path != "/dev/null" {
		return path
	}
	return filepath.Join(cmp.Or(m.Getenv("XDG_CONFIG_HOME"), filepath.Join(m.Home, ".config")), "git", "config")
}

// Includes returns the sections that include hooksFile wherever the coverage may reach.
func Includes(m schemas.Machine, coverage schemas.Coverage, hooksFile string) string {
	if inHome, err := filepath.Rel(schemas.RealPath(m.Home), hooksFile); err == nil && filepath.IsLocal(inHome) && !systemwide.Is(m) {
		hooksFile = filepath.Join("~", inHome)
	}
	var sections []string
	for _, rule := range coverage {
		for _, pattern := range gitDirPatterns(m, rule) {
			section := fmt.Sprintf("[includeIf %s]\n\tpath = %s\n", quote("gitdir:"+pattern), quote(filepath.ToSlash(hooksFile)))
			// A section's name cannot hold a line break.
			if !rule.Exclude && !strings.ContainsAny(pattern, "\r\n") && !slices.Contains(sections, section) {
				sections = append(sections, section)
			}
		}
	}
	return strings.Join(sections, "")
}

// gitDirPatterns returns patterns of git's that match at least the repositories that a rule does.
func gitDirPatterns(m schemas.Machine, rule schemas.RepoRule) []string {
	literal := strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, `\`, `\\`)
	beneath := func(folder string) string {
		return literal.Replace(strings.TrimSuffix(filepath.ToSlash(folder), "/")) + "/"
	}
	rest, inHome := strings.CutPrefix(rule.Start, "~")
	if inHome && systemwide.Is(m) {
		// With ~ in the pattern, git would die for an account whose home folder cannot be resolved.
		return []string{"**" + beneath(rest)}
	}
	// Git matches a repository's real path, so a start behind a symlink needs its target too.
	patterns := []string{beneath(rule.Start)}
	if folder := rule.Folder(m); !inHome || folder != filepath.Join(schemas.RealPath(m.Home), rest) {
		patterns = append(patterns, beneath(folder))
	}
	return patterns
}

// Hooks returns the included file, for a base whose join markers have this name.
//
// A repository that has joined counts its own commits. Its commit-msg hook may have come too late for the
// commit during which it joined, so that one is always called here. A second call changes nothing.
func Hooks(markerName, binary string) string {
	program := command.Program(schemas.POSIX, binary)
	text := "# Written by `x7 apply`, which undoes any edit.\n"
	for _, hook := range []string{"prepare-commit-msg", "commit-msg"} {
		// Git appends the hook's arguments to the command, where the colon takes them.
		call := fmt.Sprintf(`! command -v %s >/dev/null 2>&1 || %[1]s git-%s "$@"; :`, program, hook)
		if hook == "prepare-commit-msg" {
			call = `[ -e "${GIT_DIR:-.git}/` + markerName + `" ] || ` + call
		}
		text += fmt.Sprintf("[hook \"%s\"]\n\tevent = %s\n\tcommand = %s\n", namePrefix+hook, hook, quote(call))
	}
	return text
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text) + `"`
}
