package tracker

import (
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
)

// matchFromGit matches lines with the versions that git may have brought in. That matters only where
// a sweep would take the lines otherwise, or where they may be an agent's.
func matchFromGit(c *checkpoint, changes []*change) error {
	s := &sources{at: c, objects: c.tree.Content.Objects, incoming: gitop.Incoming(c.tree.Git)}
	changes = slices.DeleteFunc(slices.Clone(changes), func(change *change) bool { return !s.matterFor(change) })
	if len(changes) == 0 {
		return c.tree.Repo.Queue.Err()
	}
	stashes, loaded := c.answers.stashes()
	if !loaded {
		return content.ErrNotLoaded
	}
	// A stash that has been popped since the last scan is still in git.
	for _, stash := range slices.Concat(stashIDs(stashes), c.state.Stashes) {
		if !c.tooLate[stash] && !slices.Contains(s.stashes, stash) {
			s.stashes = append(s.stashes, stash)
		}
	}
	// Reading what each stash holds costs more than looking for a few files in it, and less than looking for many.
	const manyFiles = 50
	if len(changes) > manyFiles {
		s.readStashes()
	}
	for _, change := range changes {
		s.match(change)
	}
	for _, change := range changes {
		if c.answers.branches.held(change) {
			change.writers = slices.DeleteFunc(change.writers, (*linedb.Call).IsSweep)
		}
	}
	return c.tree.Repo.Queue.Err()
}

func stashIDs(stashes []git.Move) (ids []string) {
	for _, stash := range stashes {
		ids = append(ids, stash.To)
	}
	return ids
}

func wouldBeTaken(change *change) bool { return hasSweep(change.writers) || change.doubt != "" }

// sources finds the versions of a file that git may have put in the working tree.
// What is not loaded reads as absent and stays on the queue, where matchFromGit finds it.
type sources struct {
	at      *checkpoint
	objects *content.Objects
	// incoming names the commits of the merge, pick or rebase in progress.
	incoming []string
	stashes  []string
	// stashed holds what the stashes have at each path, once they have been read. stashes is then empty.
	stashed map[string][]source
}

func (s *sources) readStashes() {
	s.stashed = map[string][]source{}
	for _, id := range s.stashes {
		stash, _ := s.at.answers.stashContents.Get(id)
		for _, changed := range stash.Changes {
			s.stashed[changed.Path] = append(s.stashed[changed.Path], source{changed.Path, changed.New})
		}
	}
	s.stashes = nil
}

// A source is a blob's name, with the path that the file has there.
type source struct{ path, name string }

func (s *sources) matterFor(change *change) bool {
	unmatched := len(change.draft.Unmatched())
	accountsForAll := func(writer *linedb.Call) bool {
		return !writer.IsSweep() && len(accountedFor(writer, s.at.tree.ID.Key, change.draft)) == unmatched
	}
	isMerged := len(s.incoming) > 0 || authorship.MayHaveConflict(change.earlier)
	if change.wasSeen || (!isMerged && (unmatched == 0 || slices.ContainsFunc(change.writers, accountsForAll))) {
		return false
	}
	hadAgentLinesIn := func(commit string) bool { return s.at.tx.Versions.HadAgentLines(s.fileIn(commit, change.path).path) }
	mayBeTaken := wouldBeTaken(change) || (isMerged && len(change.writers) > 0)
	return mayBeTaken || s.at.tx.Versions.HadAgentLines(change.path) || slices.ContainsFunc(s.incoming, hadAgentLinesIn)
}

func (s *sources) match(change *change) {
	versions := s.versions(change)
	if s.at.tree.Repo.Queue.Err() != nil {
		return
	}
	// The sides of a merge are known to have come in, so even their shortest lines are matched.
	var sides []source
	if len(s.incoming) > 0 {
		for _, commit := range append([]string{s.at.head}, s.incoming...) {
			sides = append(sides, s.fileIn(commit, change.path))
		}
	} else if authorship.MayHaveConflict(change.earlier) || sharesNewLine(change, versions) {
		// A stash may have been popped with a conflict, which only the index shows.
		conflicts, _ := s.at.answers.conflicts()
		for _, blob := range conflicts[change.path] {
			sides = append(sides, source{change.path, blob})
		}
	}
	s.matchSides(change, sides)
	for _, version := range versions {
		if len(change.draft.Unmatched()) > 0 {
			change.draft.MatchFromGit(version, change.earlier)
		}
	}
}

func (s *sources) matchSides(change *change, sides []source) {
	if len(sides) == 0 {
		return
	}
	versions := make([][]authorship.Line, len(sides))
	for i, side := range sides {
		text, _ := s.objects.Text(side.name)
		versions[i], _ = s.at.tree.Identify(s.at.tx, side.path, text)
	}
	change.draft.MatchSides(versions)
}

// sharesNewLine reports whether one of the versions has a line that is new in the change and still unmatched.
func sharesNewLine(change *change, versions [][]authorship.Line) bool {
	if len(versions) == 0 {
		return false
	}
	sought := map[uint64]bool{}
	for _, n := range change.draft.Unmatched() {
		sought[change.draft.Lines[n].Key] = true
	}
	for _, line := range change.earlier {
		delete(sought, line.Key)
	}
	return slices.ContainsFunc(slices.Concat(versions...), func(line authorship.Line) bool { return sought[line.Key] })
}

// versions returns each different version with its IDs. Those that have been seen come first.
func (s *sources) versions(change *change) [][]authorship.Line {
	var seen, neverSeen [][]authorship.Line
	tried := map[uint64]bool{authorship.Fingerprint(change.earlier): true, authorship.Fingerprint(nil): true}
	for _, source := range s.list(change) {
		text, _ := s.objects.Text(source.name)
		if text.Kind == content.Unread && s.at.tree.Content.Exhausted() && wouldBeTaken(change) {
			change.doubt = notRead
		}
		fingerprint := authorship.Fingerprint(text.Lines)
		if tried[fingerprint] {
			continue
		}
		tried[fingerprint] = true
		lines := text.CopyLines()
		wasSeen := s.at.tx.Versions.RestoreIDs(source.path, lines)
		if wasSeen {
			seen = append(seen, lines)
		} else if wouldBeTaken(change) {
			neverSeen = append(neverSeen, lines)
		}
	}
	// A patch may have carried uncommitted lines over from another worktree.
	for _, stored := range s.at.tx.Files.LinesInEveryTree(change.path) {
		if lines := stored.Lines(); !tried[authorship.Fingerprint(lines)] {
			seen = append(seen, lines)
		}
	}
	return append(seen, neverSeen...)
}

// list returns the blobs that git may have put in a file's place.
func (s *sources) list(change *change) []source {
	path := change.path
	revisions := slices.Concat(s.incoming, s.at.visited)
	for _, writer := range change.writers {
		revisions = append(revisions, writer.Revisions...)
	}
	list := []source{{path, content.At(s.at.head, path)}}
	for _, revision := range revisions {
		object, _ := s.objects.Get(revision)
		switch {
		case object.IsBlob:
			list = append(list, source{path, object.ID})
		case !s.at.tooLate[object.ID]:
			list = append(list, s.fileIn(object.ID, path))
		}
	}
	for _, stash := range s.stashes {
		// A stash's third parent holds its untracked files.
		list = append(list, s.fileIn(stash, path), source{path, content.At(stash+"^3", path)})
	}
	list = append(list, s.stashed[path]...)
	return append(list, source{path, change.before.Staged}, source{path, s.at.tx.Versions.LastCommitted(path)})
}

// fileIn finds a file of HEAD's in another commit, where it may have had another name.
func (s *sources) fileIn(commit, path string) source {
	samePath := source{path, content.At(commit, path)}
	if there, loaded := s.objects.Get(samePath.name); commit == "" || !loaded || there.ID != "" {
		return samePath
	}
	if inHead, _ := s.objects.Get(content.At(s.at.head, path)); inHead.ID == "" {
		return samePath
	}
	changes, _ := s.at.answers.diffs.Get(commitPair{commit, s.at.head})
	for _, change := range changes {
		if change.Path == path {
			return source{change.OldPath, change.Old}
		}
	}
	return samePath
}
