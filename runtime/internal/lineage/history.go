package lineage

import (
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/git"
)

// A Tag is a number that the caller gives to lines, such as one for each writer. Lines with Tag 0 are not followed.
type Tag uint32

// A Tagger tags the lines that one commit brings in.
type Tagger struct {
	Tag func(Place) Tag
	// IsNew is as for Compare. It is called from several goroutines.
	IsNew func(Place) bool
}

// A Version is one content of one file.
type Version struct{ Path, Blob string }

// A History is a series of commits through which tagged lines are followed forwards. Where Trace suits a
// question about a few lines, this suits one about all that some commits wrote: it reads each commit once,
// and only if the commit has a Tagger or changes a file that holds tagged lines.
type History struct {
	steps    []*step
	versions map[Version]*versionState
}

// A versionState holds the tagged lines of a version for as long as a step needs them. They belong to the
// version, not to a commit, so a merge need only look at the files that differ from all its parents.
type versionState struct {
	Version
	lines []lineID // lines is nil if none is tagged.
	uses  int      // uses is how many more times the version will be needed.
}

// A step is one commit, or a part of a very large one.
type step struct {
	tagger  *Tagger // tagger is nil if the commit's own lines are of no interest.
	changes []fileChange
	// ahead is set if a comparison has been started before the step's turn.
	ahead *attempt
}

// A fileChange is a file's version in each parent, and in the commit. Each is nil where there is no file.
type fileChange struct {
	before []*versionState
	after  *versionState
}

// NewHistory returns a History of no commits.
func NewHistory() *History { return &History{versions: map[Version]*versionState{}} }

// filesPerPart is how much is read at once of a commit that is too large for moves to be sought.
const filesPerPart = 100

// Add appends a commit, after all its parents. For each file that differs from every parent, files holds
// its change to each of them. tagger may be nil.
func (h *History) Add(files [][]git.Change, tagger *Tagger) {
	var renames, edits []fileChange
	for _, byParent := range files {
		change := fileChange{after: h.use(byParent[0].Path, byParent[0].New)}
		for _, toParent := range byParent {
			change.before = append(change.before, h.use(toParent.OldPath, toParent.Old))
		}
		if change.sameContent() != nil {
			renames = append(renames, change)
		} else {
			edits = append(edits, change)
		}
	}
	if len(renames) > 0 {
		h.steps = append(h.steps, &step{changes: renames})
	}
	size := maxFilesForMoves
	if len(edits) > maxFilesForMoves {
		size = filesPerPart
	}
	for part := range slices.Chunk(edits, size) {
		h.steps = append(h.steps, &step{tagger: tagger, changes: part})
	}
}

// use returns the state of a version, or nil if there is no blob, and notes that it will be needed once more.
func (h *History) use(path, blob string) *versionState {
	if blob == "" {
		return nil
	}
	state := h.versions[Version{path, blob}]
	if state == nil {
		// The names may be parts of a long text, which should not stay in memory for them.
		state = &versionState{Version: Version{strings.Clone(path), strings.Clone(blob)}}
		h.versions[state.Version] = state
	}
	state.uses++
	return state
}

func (v *versionState) release() {
	if v == nil {
		return
	}
	v.uses--
	if v.uses == 0 {
		v.lines = nil
	}
}

func (v *versionState) hasTaggedLines() bool { return v != nil && v.lines != nil }

// line returns the identity of one line, which is 0 if it is not followed.
func (v *versionState) line(index int32) lineID {
	if !v.hasTaggedLines() {
		return 0
	}
	return v.lines[index]
}

// sameContent returns a parent's version that the change has only renamed or given another mode, or nil.
func (c fileChange) sameContent() *versionState {
	for _, before := range c.before {
		if before != nil && c.after != nil && before.Blob == c.after.Blob {
			return before
		}
	}
	return nil
}

func (s *step) onlyRenames() bool { return s.changes[0].sameContent() != nil }

// taggedFiles returns how many of the step's files have tagged lines in a parent.
func (s *step) taggedFiles() int {
	count := 0
	for _, change := range s.changes {
		if slices.ContainsFunc(change.before, (*versionState).hasTaggedLines) {
			count++
		}
	}
	return count
}
