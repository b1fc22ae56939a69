package report

import (
	"cmp"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/count"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/notes"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// maxNote allows for the transcripts in Git AI's older notes.
const maxNote = 16 << 20

func (c *Commit) isMerge() bool { return len(c.parents) > 1 }

func (c *Commit) hasCount() bool {
	return (c.stated.found && !c.stated.partial) || c.note != nil || (c.record != nil && c.record.Doubt == "")
}

// isInDoubt reports whether the commit has no count because this machine cannot tell who wrote some of its lines.
func (c *Commit) isInDoubt() bool { return c.record != nil && !c.hasCount() }

// measure counts a batch. Only a commit with a count has its lines compared.
func (r *Reader) measure(commits []*Commit) error {
	commits = those(commits, func(c *Commit) bool {
		for range c.stated.malformed {
			r.skip(badTrailer, c.ID)
		}
		if r.cut[c.ID] {
			r.skip(cutOff, c.ID) // it would seem to add every file
		}
		return !r.cut[c.ID]
	})
	if err := r.readNotes(commits); err != nil {
		return err
	}
	// A commit's changes are its record's key, so those that are compared anyway come first.
	compare := func(c *Commit) bool { return c.hasCount() && !c.isMerge() }
	if err := r.plumbing.diff(those(commits, compare), true); err != nil {
		return err
	}
	rest := those(commits, func(c *Commit) bool { return !compare(c) })
	if err := r.readRecords(commits, rest); err != nil {
		return err
	}
	if err := r.plumbing.diff(those(rest, compare), true); err != nil {
		return err
	}
	for _, c := range those(commits, (*Commit).isPartlyCounted) {
		r.skip(partlyCounted, c.ID)
	}
	for _, c := range those(commits, (*Commit).isInDoubt) {
		r.skip(inDoubt, c.ID)
	}
	commits = those(commits, (*Commit).hasCount)
	if err := r.plumbing.resolve(those(commits, (*Commit).isMerge)); err != nil {
		return err
	}
	var lists []*[]git.Change
	for _, c := range commits {
		if lists = append(lists, &c.own); !c.isMerge() {
			c.own = slices.Clone(c.changes)
		}
	}
	if err := r.dropExcluded(lists...); err != nil {
		return err
	}
	for _, c := range commits {
		c.count()
	}
	return nil
}

func (r *Reader) readNotes(commits []*Commit) error {
	var blobs []string
	commits = those(commits, func(c *Commit) bool { return r.notes[c.ID] != "" })
	for _, c := range commits {
		blobs = append(blobs, r.notes[c.ID])
	}
	return r.plumbing.noteBlobs.Each(blobs, maxNote, func(i int, blob git.Object) {
		text := string(blob.Data)
		if note, err := notes.Parse(text); err != nil {
			r.skip(badNote, commits[i].ID)
		} else {
			commits[i].note = &note
			commits[i].recovery = notes.RecoveryIn(text, commits[i].ID)
		}
	})
}

// readRecords finds this machine's records. unread are those of the commits that lack their changes.
func (r *Reader) readRecords(commits, unread []*Commit) error {
	recorded := false
	if r.consult(func(*workspace.Worktree) error { recorded = true; return nil }); !recorded {
		return nil
	}
	if err := r.lookUp(commits, unread); err != nil {
		return err
	}
	return r.readReplays(commits)
}

func (r *Reader) lookUp(commits, unread []*Commit) error {
	if err := r.plumbing.diff(unread, false); err != nil {
		return err
	}
	keys := make([]string, len(commits))
	for i, c := range commits {
		keys[i] = gitop.ChangeKey(c.changes, c.isMerge())
	}
	r.consult(func(tree *workspace.Worktree) error {
		records, err := count.Records(tree, keys)
		for i, c := range commits {
			if record, found := records[keys[i]]; found {
				c.record = &record
			}
		}
		return err
	})
	return nil
}

// isPartlyCounted reports whether the commit is a squash that holds lines of commits with no count.
func (c *Commit) isPartlyCounted() bool {
	if c.recovery != nil {
		return c.recovery.Unknown > 0
	}
	return c.stated.partial && c.record == nil
}

// count takes a recovered count over the trailer, and that over the lines that are known.
// None of them goes beyond the additions.
func (c *Commit) count() {
	c.Counted, c.Added = true, additions(c.own)
	switch {
	case c.recovery != nil:
		c.AI, c.UpperBound = min(c.recovery.AI, c.Added)+min(c.recovery.Unknown, c.Added), !c.recovery.IsExact()
	case c.stated.found:
		c.AI, c.UpperBound = c.stated.count, c.stated.upperBound
	default:
		c.AI = max(c.lines(c.record, nil), c.lines(c.note, nil))
	}
	c.AI = min(c.AI, c.Added)
}

func additions(changes []git.Change) (sum int) {
	for _, change := range changes {
		sum += change.Added
	}
	return sum
}

// lines returns how many of a record's lines count, and gives them to use if it is not nil.
func (c *Commit) lines(record *linedb.Record, use func(author linedb.Author, lines int)) (sum int) {
	if record == nil {
		return 0
	}
	room := map[string]int{}
	for _, change := range c.own {
		room[change.Path] = change.Added
	}
	for _, file := range record.Files {
		left := room[string(file.Path)]
		for _, span := range file.Spans {
			lines := min(span.Length, left)
			if left, sum = left-lines, sum+lines; use != nil {
				use(record.Authors[span.Author], lines)
			}
		}
	}
	return sum
}

// detail returns whichever knows more of the commit's lines, this machine's record or the note.
func (c *Commit) detail() *linedb.Record {
	if c.record == nil || c.note != nil && c.lines(c.note, nil) > c.lines(c.record, nil) {
		return c.note
	}
	return c.record
}

// Agents gives the commit's count to use, in parts by who wrote them. An agent may have several.
func (c *Commit) Agents(use func(editor, model string, lines int)) {
	left := c.AI
	give := func(author linedb.Author, lines int) {
		if lines = min(lines, left); lines > 0 {
			left -= lines
			use(cmp.Or(author.Editor, Unknown), cmp.Or(author.Model, Unknown), lines)
		}
	}
	c.lines(c.uncut().detail(), give)
	give(linedb.Author{}, left)
}
