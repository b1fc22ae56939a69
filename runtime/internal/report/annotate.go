package report

import (
	"github.com/x7-code-line/x7/runtime/internal/notes"
	"github.com/x7-code-line/x7/runtime/internal/tracker"
)

// WriteNotes gives a note to each commit of a range in which this machine knows agents' lines.
// It returns how many commits had each outcome.
func (r *Reader) WriteNotes(span string, progress func(done int)) (map[notes.Outcome]int, error) {
	outcomes, done := map[notes.Outcome]int{}, 0
	err := r.Walk(Selection{Range: span}, func(commits []*Commit, _ int) error {
		for _, c := range commits {
			done++
			progress(done)
			if c.record == nil && c.AI > 0 {
				r.consult(c.recount)
			}
			if c.lines(c.record, nil) == 0 {
				continue
			}
			// A note may have carried lines from other machines.
			record := c.record
			if c.note != nil && c.note.Lines > record.Lines && c.note.Lines == c.AI {
				record = c.note
			}
			outcome, err := notes.Write(r.git, c.ID, *record)
			if err != nil {
				return err
			}
			outcomes[outcome]++
		}
		return nil
	})
	return outcomes, err
}

// recount finds the lines of a commit that was squashed elsewhere, as by a forge, if they fit its count.
func (c *Commit) recount(tree *tracker.Tree) error {
	if c.isMerge() {
		return nil
	}
	defer tree.Forget()
	_, diffs, err := tree.DiffsOf(c.ID)
	if err != nil {
		return err
	}
	record, err := tree.Tally(diffs)
	if record.Lines <= c.AI {
		c.record = &record
	}
	return err
}
