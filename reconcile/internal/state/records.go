package state

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/go-cmp/cmp"

	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/store"
)

// Records is the store's Records document. It says what one base has put on the machine.
type Records struct {
	Base     string `json:"base"`
	Home     string `json:"home,omitempty"` // This is the home folder of whoever applied last.
	Identity uint64 `json:"identity"`       // The state folder's disk.Identity tells a move from a copy.
	Serial   int    `json:"serial"`         // Each apply adds one.

	Files   map[string]FileRecord `json:"files,omitempty"`   // The key is the final target of any symlinks.
	Repos   map[string]RepoRecord `json:"repos,omitempty"`   // The key is the common git folder.
	Folders []string              `json:"folders,omitempty"` // x7 made these folders. They are sorted.

	// GitWants is nil in the first release's records.
	GitWants *GitWants `json:"git_wants,omitempty"`
	// FormerRepos are the common git folders of repositories that the base has left, and that have line records.
	FormerRepos []string               `json:"former_repos,omitempty"`
	OtherHomes  map[string]HomeRecords `json:"other_homes,omitempty"` // The key is the home folder.

	// NamedFile is the x7.yaml if the user has named it in an apply, so that `x7 apply --all` may too.
	NamedFile string `json:"named_file,omitempty"`

	Installed     bool `json:"installed,omitempty"`
	NeedsLauncher bool `json:"needs_launcher,omitempty"`
	// CopiedLauncher is set if the file at the launcher's path is x7's copy, not the user's only binary.
	CopiedLauncher bool `json:"copied_launcher,omitempty"`
}

// FileRecord says what a base owns in one editor's file.
type FileRecord struct {
	Editor string          `json:"editor"`
	Record json.RawMessage `json:"record,omitempty"` // This is an editorfile.Record.
}

// RepoRecord says what a base owns in one repository's git hooks.
type RepoRecord struct {
	Root     string          `json:"root"`
	Identity string          `json:"identity,omitempty"` // RepoIdentity gives it.
	Record   json.RawMessage `json:"record,omitempty"`   // This is a githook.Record.
}

// Clone returns a copy that can be changed freely. Its maps are never nil.
func (r Records) Clone() Records {
	clone := r
	clone.Files = map[string]FileRecord{}
	clone.Repos = map[string]RepoRecord{}
	clone.Folders = slices.Clone(r.Folders)
	maps.Copy(clone.Files, r.Files)
	maps.Copy(clone.Repos, r.Repos)
	return clone
}

// ReposOfEither returns the common git folders of the repositories in either of two records, sorted.
func ReposOfEither(a, b Records) []string {
	gitDirs := slices.AppendSeq(slices.Collect(maps.Keys(a.Repos)), maps.Keys(b.Repos))
	slices.Sort(gitDirs)
	return slices.Compact(gitDirs)
}

// SameClaims reports whether two records own the same things.
func (r Records) SameClaims(other Records) bool {
	// Without this option, cmp compares each record byte by byte, through reflection.
	asText := cmp.Comparer(func(a, b json.RawMessage) bool { return string(a) == string(b) })
	other.Base, other.Home, other.Identity, other.Serial = r.Base, r.Home, r.Identity, r.Serial
	other.NamedFile = r.NamedFile
	return cmp.Equal(r.Clone(), other.Clone(), asText)
}

// LastApply is the store's Undo document. It holds what is needed to take the last apply back.
type LastApply struct {
	Steps         []journal.Step `json:"steps"`
	RecordsBefore Records        `json:"records"`
	// SharedClaims is the other bases' ClaimsDigest for the steps' files, at the time of the apply.
	SharedClaims string `json:"shared"`
	// SharedGitHooks is their GitWantsDigest for the base's repositories, at the time of the apply.
	SharedGitHooks string `json:"shared_git_hooks,omitempty"`
}

// ReadLastApply returns the base's last apply. It has no steps if there is nothing to undo.
func (b *Base) ReadLastApply() (LastApply, error) {
	if !b.OwnsStore {
		return LastApply{}, nil
	}
	documents, err := store.Read(b.StorePath, store.Undo)
	if err != nil {
		return LastApply{}, err
	}
	return store.Decode[LastApply](b.StorePath, documents[store.Undo])
}
