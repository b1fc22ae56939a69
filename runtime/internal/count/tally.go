package count

import (
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
)

// notRead is the reason for doubt when a blob is missing, or past the limit on one hook's memory.
const notRead = "x7 could not read a file in which an agent has written"

// A candidate is a changed file with lines that may be an agent's.
type candidate struct {
	change git.Change
	lines  []authorship.Line
	// parents holds the file's lines in each parent.
	parents [][]authorship.Line
}

// tally returns the agents' lines that a commit brings in. No parent has them, either in the same file or in one that they have left.
// needsMeasuring is set if a file's additions are Unmeasured, and may be fewer than its count.
func (l ledger) tally(diffs gitop.Diffs) (record linedb.Record, needsMeasuring bool) {
	mayHaveAgentLines := slices.DeleteFunc(diffs.Own(), func(change git.Change) bool { return !l.tx.Versions.HadAgentLines(change.Path) })
	var candidates []*candidate
	for _, change := range l.countable(mayHaveAgentLines) {
		text := l.text(change.New)
		lines, _ := l.tree.Identify(l.tx, change.Path, text)
		if authorship.MayHaveAgentLines(lines) {
			candidates = append(candidates, &candidate{change: change, lines: lines})
		}
		if text.Kind == content.Unread || (authorship.MayHaveAgentLines(lines) && l.text(change.Old).Kind == content.Unread) {
			record.Doubt = notRead
		}
	}
	if len(candidates) == 0 {
		return record, false
	}
	spent := l.findParents(diffs, candidates)
	if !l.isComplete() {
		return record, false
	}
	models := lateModels{machine: l.tree.Repo.Machine, found: map[linedb.Author]string{}}
	for _, file := range candidates {
		counted := l.newAgentLines(file, spent)
		if file.change.Added == git.Unmeasured && len(counted) > 0 {
			old := l.text(file.change.Old)
			needsMeasuring = needsMeasuring || old.Kind != content.Plain || len(counted) > fewestAdditions(old.Lines, file.lines)
		}
		for _, n := range heaviest(counted, file.lines, file.change.Added) {
			id := file.lines[n].ID
			record.Add(file.change.Path, n+1, models.complete(*l.tx.Authors.Of(id.Batch())))
			spent[id] = true // Git may have put it in a later file too.
		}
	}
	return record, needsMeasuring
}

// newAgentLines returns the indexes of the lines that have an author, are not spent, and are in no parent.
func (l ledger) newAgentLines(file *candidate, spent map[authorship.ID]bool) (counted []int) {
	inherited := sizes(file.parents...)
	counts := func(n int) bool {
		id := file.lines[n].ID
		return id != authorship.Human && inherited[id] == 0 && !spent[id] && l.tx.Authors.Of(id.Batch()) != nil
	}
	var inParents [][]bool
	for _, parent := range file.parents {
		inParents = append(inParents, authorship.AlreadyIn(parent, file.lines, counts))
	}
	for n := range file.lines {
		if counts(n) && !slices.ContainsFunc(inParents, func(has []bool) bool { return has[n] }) {
			counted = append(counted, n)
		}
	}
	return counted
}

// fewestAdditions returns a number of lines that any diff of two versions has to show as added.
func fewestAdditions(old, new []authorship.Line) (additions int) {
	start, end := authorship.SharedEnds(old, new)
	old, new = old[start:len(old)-end], new[start:len(new)-end]
	available := map[uint64]int{}
	for _, line := range old {
		available[line.Key]++
	}
	for _, line := range new {
		available[line.Key]--
		if available[line.Key] < 0 {
			additions++
		}
	}
	return additions
}

// heaviest keeps a count within the additions. What git does not show as added is braces and blanks.
func heaviest(counted []int, lines []authorship.Line, most int) []int {
	if len(counted) > most {
		slices.SortStableFunc(counted, func(a, b int) int { return int(lines[b].Weight) - int(lines[a].Weight) })
		counted = counted[:most]
		slices.Sort(counted)
	}
	return counted
}

// findParents gives each candidate its parents. It returns the parents' lines that have left their file.
func (l ledger) findParents(diffs gitop.Diffs, candidates []*candidate) (left map[authorship.ID]bool) {
	left = map[authorship.ID]bool{}
	byPath := map[string]*candidate{}
	for _, file := range candidates {
		byPath[file.change.Path] = file
	}
	for _, diff := range diffs {
		var arrived *authorship.Pool
		for _, change := range diff {
			file := byPath[change.Path]
			var now []authorship.Line
			if file != nil {
				now = file.lines
			} else if !l.tx.Versions.HadAgentLines(change.OldPath) {
				continue
			}
			draft, _ := l.tree.Draft(l.tx, change.OldPath, l.text(change.Old), now)
			if len(draft.Unmatched()) > 0 {
				// This version was never seen, and may hold lines that have moved to another file since.
				if arrived == nil {
					arrived = poolOf(candidates)
				}
				arrived.MatchMovedLines(draft)
			}
			was := draft.Finish()
			if file != nil {
				file.parents = append(file.parents, was)
			} else {
				now, _ = l.tree.Identify(l.tx, change.Path, l.text(change.New))
			}
			stayed := sizes(now)
			for id, size := range sizes(was) {
				left[id] = left[id] || stayed[id] < size
			}
		}
	}
	return left
}

// sizes returns how much text each ID has, and at least 1. The pieces of a wrapped line may part.
func sizes(versions ...[]authorship.Line) map[authorship.ID]uint32 {
	all := map[authorship.ID]uint32{}
	for _, lines := range versions {
		for _, line := range lines {
			if line.ID != authorship.Human {
				all[line.ID] += max(line.Size, 1)
			}
		}
	}
	return all
}

func poolOf(candidates []*candidate) *authorship.Pool {
	var runs []*authorship.Run
	for _, file := range candidates {
		runs = append(runs, authorship.Batches(file.change.Path, file.lines)...)
	}
	return authorship.NewPool(runs)
}
