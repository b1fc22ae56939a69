package report

import (
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/count"
	"github.com/x7-code-line/x7/runtime/internal/forge"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/notes"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// WriteNotes gives a note to each commit of a range in which this machine knows agents' lines.
// It returns how many commits had each outcome.
func (r *Reader) WriteNotes(span string, progress func(done int)) (map[notes.Outcome]int, error) {
	return annotate(r, Selection{Range: span}, progress, func(c *Commit) bool { return c.AI > 0 })
}

// maxRecounts bounds the commits without a record that SupplyNotes examines, at one git process each.
const maxRecounts = 200

// SupplyNotes writes the notes that some commits lack and that this machine's records can supply.
// It returns how many it wrote. The revisions are as rev-list takes them.
func (r *Reader) SupplyNotes(revisions []string, progress func(done, total int)) (int, error) {
	if !r.recorded {
		return 0, nil
	}
	out, err := r.git.Output(nil, slices.Concat([]string{"rev-list", "--ignore-missing"}, revisions, []string{"--"})...)
	ids := slices.DeleteFunc(strings.Fields(string(out)), func(id string) bool { return r.notes[id] != "" })
	if err != nil || len(ids) == 0 {
		return 0, err
	}
	madeHere, err := restackedHere(r, ids[:min(len(ids), maxRecounts)])
	if err != nil {
		return 0, err
	}
	needsRecount := func(c *Commit) bool { return madeHere[c.ID] && (c.AI > 0 || !c.stated.found) }
	outcomes, err := annotate(r, Selection{IDs: ids}, func(done int) { progress(done, len(ids)) }, needsRecount)
	return outcomes[notes.Written], err
}

// restackedHere returns those of the commits that this user may have made with plumbing. It leaves out the
// commits of others and a forge's squashes: this machine may know only some of their agents' lines.
func restackedHere(r *Reader, ids []string) (map[string]bool, error) {
	identity, _ := r.git.Output(nil, "var", "GIT_COMMITTER_IDENT") // A user without one has made no commits.
	user, _, _ := strings.Cut(string(identity), ">")
	input := []byte(strings.Join(ids, "\n") + "\n")
	out, err := r.git.Output(input, "rev-list", "--no-walk", "--stdin", "--format=%x00%H%x00%cn <%ce%x00%s%x00")
	mine := map[string]bool{}
	const fieldsPerCommit = 4 // The first is rev-list's own heading.
	for fields := strings.Split(string(out), "\x00"); len(fields) >= fieldsPerCommit; fields = fields[fieldsPerCommit:] {
		id, committer, subject := fields[1], fields[2], fields[3]
		mine[id] = committer == user && len(forge.MentionedIn(subject)) == 0
	}
	return mine, err
}

// annotate writes the notes of the selected commits. needsRecount is asked about each that has no record.
func annotate(r *Reader, selection Selection, progress func(done int), needsRecount func(*Commit) bool) (map[notes.Outcome]int, error) {
	var wanted []notes.Note
	done := 0
	err := r.Walk(selection, func(commits []*Commit, _ int) error {
		for _, c := range commits {
			done++
			progress(done)
			if c.record == nil && needsRecount(c) {
				r.consult(c.recount)
			}
			if c.record == nil || c.record.Doubt != "" || c.record.Lines == 0 || (c.Counted && c.lines(c.record, nil) == 0) {
				continue
			}
			// A note may have carried lines from other machines.
			record := c.record
			if c.note != nil && c.note.Lines > record.Lines && c.note.Lines == c.AI {
				record = c.note
			}
			wanted = append(wanted, notes.Note{Commit: c.ID, Record: *record})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	written, err := notes.WriteAll(r.git, wanted)
	outcomes := map[notes.Outcome]int{}
	for _, outcome := range written {
		outcomes[outcome]++
	}
	return outcomes, err
}

// recount finds the agents' lines in a commit that no hook saw, such as a forge's squash or one made with
// plumbing. Lines that do not fit the commit's count are not believed.
func (c *Commit) recount(tree *workspace.Worktree) error {
	if c.isMerge() {
		return nil
	}
	defer tree.Forget()
	_, diffs, err := gitop.DiffsOf(tree.Git, c.ID)
	if err != nil {
		return err
	}
	record, err := count.Tally(tree, diffs)
	if record.Lines > 0 && (!c.Counted || record.Lines <= c.AI) {
		c.record = &record
	}
	return err
}
