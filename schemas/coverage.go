package schemas

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"
)

// CoverageFile holds a base's AppliedCoverage. It lies in the state folder of a base that has a glob
// under `repos`. The system base keeps it beside its state folder, where every user can read it.
const CoverageFile = "coverage.json"

// AppliedCoverage is coverage.json: which repositories a base takes in as they appear, and what they get.
type AppliedCoverage struct {
	FormatVersion int      `json:"format_version"`
	Rules         Coverage `json:"rules"`
	// Binary is how the base's hooks name x7, or "" for the launcher. A hook has it add a new repository.
	Binary string `json:"binary,omitempty"`
	// Config is the configuration as it was applied, in a form that only the reconciler reads. A new
	// repository gets this, and not what x7.yaml may have come to say since.
	Config json.RawMessage `json:"config"`

	// The rest is set by the system base alone, whose state folder and users are out of each other's reach.

	File     string     `json:"file,omitempty"`     // This is the x7.yaml.
	Revision string     `json:"revision,omitempty"` // When it changes, each repository joins again.
	Settings *HookState `json:"settings,omitempty"`
}

// Coverage holds the entries of `repos` that also stand for repositories that do not exist yet.
type Coverage []RepoRule

// RepoRule is one entry of `repos`.
type RepoRule struct {
	// Start is an absolute folder, or one that starts with ~ for the home of whoever runs x7.
	Start string `json:"start"`
	// Pattern is a doublestar glob below Start. If it is empty, the rule names Start itself.
	Pattern string `json:"pattern,omitempty"`
	// Exclude takes what the rule names, and all beneath that, out of every glob.
	Exclude bool `json:"exclude,omitempty"`
	// NoLinks is set for a Start inside a repository, where a pull could put a symlink that leads anywhere.
	NoLinks bool `json:"no_links,omitempty"`
}

// Folder returns the rule's Start on a machine. It is free of symlinks, unless NoLinks is set.
func (r RepoRule) Folder(m Machine) string {
	folder := filepath.FromSlash(r.Start)
	if rest, inHome := strings.CutPrefix(r.Start, "~"); inHome {
		folder = filepath.Join(RealPath(m.Home), rest)
	}
	if r.NoLinks {
		return folder
	}
	return RealPath(folder)
}

func (r RepoRule) matches(m Machine, roots []string) bool {
	start, pattern := r.Folder(m), r.Pattern
	if r.Exclude {
		pattern = strings.TrimPrefix(pattern+"/**", "/")
	}
	return slices.ContainsFunc(roots, func(root string) bool {
		if root == start {
			return pattern == "" || pattern == "**"
		}
		below, isBelow := strings.CutPrefix(root, withSeparator(start))
		return isBelow && doublestar.MatchUnvalidated(pattern, filepath.ToSlash(below))
	})
}

func withSeparator(dir string) string {
	const separator = string(filepath.Separator)
	return strings.TrimSuffix(dir, separator) + separator
}

// Covers reports whether a rule names the repository outright, or a glob matches it and no rule excludes it.
func (c Coverage) Covers(m Machine, repo Repository) bool {
	roots, inGlob := workingTrees(repo), false
	for _, rule := range c {
		if rule.Exclude || !rule.matches(m, roots) {
			continue
		}
		if rule.Pattern == "" {
			return true
		}
		inGlob = true
	}
	return inGlob && !c.Excludes(m, repo)
}

// Excludes reports whether a rule takes the repository out of the globs.
func (c Coverage) Excludes(m Machine, repo Repository) bool {
	roots := workingTrees(repo)
	return slices.ContainsFunc(c, func(rule RepoRule) bool { return rule.Exclude && rule.matches(m, roots) })
}

// workingTrees returns the repository's root, and for a linked worktree that of the main one too.
func workingTrees(repo Repository) []string {
	if repo.GitDir != repo.CommonDir && filepath.Base(repo.CommonDir) == ".git" {
		return []string{repo.Root, filepath.Dir(repo.CommonDir)}
	}
	return []string{repo.Root}
}

// readCoverage returns a base's coverage.json without its Config, which a hook has no use for. A file
// that is missing or cannot be read covers nothing.
func readCoverage(path string) (applied AppliedCoverage, found bool) {
	data, err := readCurrent(path)
	if err != nil || !gjson.ValidBytes(data) {
		return applied, false
	}
	// In a new process, the first call of encoding/json costs more than all of this.
	doc := gjson.ParseBytes(data)
	for _, rule := range doc.Get("rules").Array() {
		applied.Rules = append(applied.Rules, RepoRule{
			Start: rule.Get("start").Str, Pattern: rule.Get("pattern").Str, Exclude: rule.Get("exclude").Bool(), NoLinks: rule.Get("no_links").Bool(),
		})
	}
	applied.Binary, applied.File, applied.Revision = doc.Get("binary").Str, doc.Get("file").Str, doc.Get("revision").Str
	return applied, true
}

// IsOwnRepository reports whether the repository belongs to the user who runs x7. Only such a
// repository is taken in unasked, since its owner decides where the paths in its git folder lead.
func IsOwnRepository(repo Repository) bool {
	return IsOwnFolder(repo.Root) && IsOwnFolder(repo.GitDir) && IsOwnFolder(repo.CommonDir)
}

// IsOwnFolder reports whether dir exists, and belongs to the user who runs x7.
func IsOwnFolder(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && ownedByThisUser(info)
}
