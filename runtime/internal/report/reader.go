// Package report reads counts back from a repository: its trailers, its notes and this machine's records.
//
// It needs no base. It writes to no state folder, and to a repository only when asked for notes.
package report

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/notes"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
	"github.com/x7-code-line/x7/schemas"
)

// Unknown names the editor or model of an agent's line when nothing tells it.
const Unknown = "unknown"

// A Reader reads one repository. Close it.
type Reader struct {
	git       *git.Client
	counted   bool              // by a base
	notes     map[string]string // each note's blob, by commit
	cut       map[string]bool   // the commits of a shallow clone whose parents are missing
	plumbing  *plumbing
	originals func() (map[uint64][]*Commit, error)

	lock     sync.Mutex // for what follows, which the batches of a walk share
	tree     *workspace.Worktree
	recorded bool // this machine has records that can be read
	warnings []string
	skipped  [faultKinds]struct {
		count int
		first string
	}
}

// Open returns the Reader of a repository. ignore gives the globs for one that no base counts.
func Open(m schemas.Machine, repo schemas.Repository, ignore []string) (*Reader, error) {
	tree, counted, err := workspace.OpenReadOnly(m, repo, time.Now())
	if err != nil {
		return nil, err
	}
	if !counted {
		tree.Repo.Settings.Ignore = ignore
	}
	r := &Reader{git: tree.Git, plumbing: newPlumbing(tree.Git), tree: tree, counted: counted, cut: map[string]bool{}}
	r.originals = sync.OnceValues(r.findOriginals)
	r.recorded = tree.Repo.DB.Exists()
	shallow, _ := os.ReadFile(filepath.Join(repo.CommonDir, "shallow")) // only a shallow clone has it
	for id := range strings.FieldsSeq(string(shallow)) {
		r.cut[id] = true
	}
	r.notes, err = notes.List(r.git)
	return r, err
}

// Close ends the git processes that the Reader started.
func (r *Reader) Close() {
	r.plumbing.stop()
	r.tree.Repo.Close()
}

// A fault is a kind of thing that a report leaves out.
type fault int

const (
	badTrailer fault = iota
	badNote
	cutOff
	partlyCounted
	inDoubt
	faultKinds
)

func (r *Reader) skip(kind fault, commit string) {
	r.lock.Lock()
	defer r.lock.Unlock()
	// Batches end in any order, so the example is the one that sorts first.
	skipped := &r.skipped[kind]
	skipped.count++
	if skipped.first == "" || commit < skipped.first {
		skipped.first = commit
	}
}

func (r *Reader) warn(warning string) { r.warnings = append(r.warnings, warning) }

// Warnings says what has been left out so far.
func (r *Reader) Warnings() []string {
	warnings := r.warnings
	for kind, format := range [faultKinds]string{
		badTrailer: "skipped %d malformed trailer%s, as in commit %.12s",
		badNote:    "skipped %d malformed note%s, as on commit %.12s",
		cutOff:     "skipped %d commit%s at the edge of this shallow clone, such as %.12s: `git fetch --unshallow` brings the rest",
		partlyCounted: "found %d squashed request%s in which only some commits had a count, such as %.12s: " +
			"the lines of the others are not known",
		inDoubt: "found %d commit%s with no count because x7 cannot tell who wrote some lines, such as %.12s: `x7 blame` marks those with ?",
	} {
		if skipped := r.skipped[kind]; skipped.count > 0 {
			warnings = append(warnings, fmt.Sprintf(format, skipped.count, "s"[:min(skipped.count-1, 1)], skipped.first))
		}
	}
	return warnings
}

// consult asks this machine's records. If they cannot be read, the report goes on from git alone.
func (r *Reader) consult(question func(*workspace.Worktree) error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if !r.recorded {
		return
	}
	r.tree.Repo.DB.RenewPatience()
	if err := question(r.tree); err != nil {
		r.recorded = false
		r.warn("this machine's records are left out: " + err.Error())
	}
}
