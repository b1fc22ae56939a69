package count

import (
	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
)

// carriedCount returns how many lines a commit has from origins that were counted on another machine.
func carriedCount(records ledger, commit *gitop.Commit, record linedb.Record) int {
	var unclaimed map[uint64]int
	carried, available := 0, 0
	for _, origin := range commit.Origins {
		foreign, diffs := foreignCount(records, origin)
		if foreign == 0 {
			continue
		}
		if unclaimed == nil {
			unclaimed = unclaimedLines(records, commit.Diffs, record)
		}
		carried += min(foreign, claim(addedLines(records, diffs), unclaimed))
		available += foreign
	}
	if carried == 0 {
		return 0
	}
	for _, sibling := range commit.Siblings {
		spent, _ := foreignCount(records, sibling)
		available = max(0, available-spent)
	}
	return min(carried, available)
}

// foreignCount returns the part of a commit's count that no agent on this machine accounts for, and the commit's diffs.
func foreignCount(records ledger, origin *gitop.Origin) (int, gitop.Diffs) {
	stated, _ := statedCount(origin.Commit)
	if stated == 0 {
		return 0, nil
	}
	diffs, loaded := records.diffsOf(origin)
	if !loaded {
		return 0, nil
	}
	local, recorded := records.tx.Commits.Get(diffs.Key())
	if !recorded {
		local, _ = records.tally(diffs)
	}
	return max(0, stated-local.Lines), diffs
}

// addedLines returns the lines that a commit adds to the files that count.
func addedLines(records ledger, diffs gitop.Diffs) (added []authorship.Line) {
	for _, change := range records.countable(diffs.Own()) {
		old, new := records.text(change.Old), records.text(change.New)
		if records.isComplete() {
			added = append(added, authorship.Added(old.Lines, new.Lines)...)
		}
	}
	return added
}

// unclaimedLines returns how often a commit adds each text, other than as a line of an agent on this machine.
func unclaimedLines(records ledger, diffs gitop.Diffs, record linedb.Record) map[uint64]int {
	texts := map[uint64]int{}
	for _, line := range addedLines(records, diffs) {
		texts[line.Key]++
	}
	blobs := map[string]string{}
	for _, change := range diffs[0] {
		blobs[change.Path] = change.New
	}
	for _, file := range record.Files {
		lines := records.text(blobs[string(file.Path)]).Lines
		for _, span := range file.Spans {
			for _, line := range lines[span.Line-1:][:span.Length] {
				texts[line.Key]--
			}
		}
	}
	return texts
}

// claim returns how many of an origin's lines are among the unclaimed ones, and claims them.
// Which of them its trailer counted is not known, so a count is carried as far as it can hold.
func claim(added []authorship.Line, unclaimed map[uint64]int) (count int) {
	weight := 0
	for _, line := range added {
		if unclaimed[line.Key] > 0 {
			unclaimed[line.Key]--
			count++
			weight += int(line.Weight)
		}
	}
	if weight < authorship.MoveWeight && 2*count < len(added) {
		return 0 // A brace here and there is chance.
	}
	return count
}
