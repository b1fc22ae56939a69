package schemas

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"
)

// FormatVersion is the version of the JSON files below and of every --json document.
const FormatVersion = 1

// The files of a state folder.
const (
	InstallFile   = "install.json"
	ProjectsFile  = "projects.json"
	HookStateFile = "hook-state.json"
	PendingFile   = "pending-commit.json"
	LogFile       = "x7-code-line.log"
	OwnershipDB   = "state.db"
	AuthorshipDB  = "line-id-cache.db"
)

// BaseVar names a base outright. Git hooks set it, and the search for a base reads it from them.
const BaseVar = "X7_CODE_LINE_BASE"

// The names of a state folder.
const (
	visibleStateDir = ".x7-code-line"
	stateDirInGit   = "x7-code-line"
)

// StateDir returns a base's state folder. In a repository's root it lies inside the git folder,
// out of reach of `git clean`.
func StateDir(base string) string {
	if repo, ok := RepositoryAt(base); ok {
		return filepath.Join(repo.GitDir, stateDirInGit)
	}
	return filepath.Join(base, visibleStateDir)
}

// Install is install.json, whose presence makes a folder a base.
type Install struct {
	FormatVersion int    `json:"format_version"`
	InstalledAt   string `json:"installedAt"` // RFC 3339
	ModuleRoot    string `json:"moduleRoot"`  // the folder of the binary that installed it
	Config        string `json:"config"`      // the x7.yaml; "" if the defaults served
	Origin        Origin `json:"origin,omitzero"`
}

// Projects is projects.json: the repositories that a base counts.
type Projects struct {
	FormatVersion int       `json:"format_version"`
	Origin        Origin    `json:"origin,omitzero"`
	Projects      []Project `json:"projects"`
}

// Project is one counted repository, with all its linked worktrees.
type Project struct {
	Path   string `json:"path"`   // Repository.Root
	GitDir string `json:"gitDir"` // Repository.CommonDir
}

// HookState is hook-state.json: what the runtime needs from x7.yaml.
type HookState struct {
	FormatVersion   int      `json:"format_version"`
	GitHooksEnabled bool     `json:"gitHooksEnabled"`
	Notes           bool     `json:"notes"`
	Ignore          []string `json:"ignore"` // doublestar globs, from a repository's root
	PushNotes       bool     `json:"pushNotes,omitempty"`
	Disclose        string   `json:"disclose,omitempty"`
	// Explicit lists the keys of x7.yaml that are set to their default, which overrides a base that is farther away.
	Explicit []string `json:"explicit,omitempty"`
}

// BaseList is the list of this user's bases, the newest last.
type BaseList struct {
	FormatVersion int      `json:"format_version"`
	Bases         []string `json:"bases"` // absolute and free of symlinks
	Origin        Origin   `json:"origin,omitzero"`
}

// RecordsDir returns the folder in which the runtime keeps the line records of the repository with this shared git folder.
func RecordsDir(commonDir string) string { return filepath.Join(commonDir, "x7") }

// BaseListPath returns where the BaseList is kept.
func BaseListPath(m Machine) string {
	return filepath.Join(m.Home, ".x7-code-line-base.json")
}

// ReadState reads one of the files above over the defaults in doc. A missing file gives an error
// that wraps fs.ErrNotExist. One from a newer x7 is refused.
func ReadState[T Install | Projects | HookState | BaseList | AppliedCoverage](path string, doc *T) error {
	data, err := readCurrent(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, doc); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func readCurrent(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if version := gjson.GetBytes(data, "format_version").Int(); version > FormatVersion {
		return nil, fmt.Errorf("%s has format %d, from a newer x7: upgrade x7", path, version)
	}
	return data, err
}

// Health is what the runtime can tell the doctor about one base.
type Health struct {
	LastCall map[string]time.Time // by editor name
	Faults   []Fault              // from the log, the newest last
	Unhooked []UnhookedCommit     // the newest last
}

// Fault is something that went wrong in a hook, which carried on.
type Fault struct {
	Time    time.Time
	Message string
}

// UnhookedCommit is a commit that an agent made with git hooks off, so that it has no trailer.
type UnhookedCommit struct {
	Time                 time.Time
	Repo, Commit, Editor string
}
