package tracker

import (
	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
)

// judge adds to this machine's count what the origins carry along from other machines.
func (t *Tree) judge(r records, op *operation, record Record) Verdict {
	if op.unchanged() && op.automatic {
		return Verdict{Action: Keep}
	}
	var unclaimed map[uint64]int
	carried, available, counted := 0, 0, false
	for _, o := range op.origins {
		foreign, found := t.foreign(r, o)
		if counted = counted || found; foreign > 0 {
			if unclaimed == nil {
				unclaimed = t.unclaimed(op.diffs, record)
			}
			carried, available = carried+min(foreign, surviving(t.addedLines(o.diffs), unclaimed)), available+foreign
		}
	}
	for i := 0; carried > 0 && i < len(op.siblings); i++ {
		spent, _ := t.foreign(r, op.siblings[i])
		available = max(0, available-spent)
	}
	count := record.Lines + min(carried, available)
	// A commit that had no count, and is only reworded or replayed, has none still.
	reworded := op.amends && op.unchanged() && r.Get(commitBucket, t.repoKey+op.diffs.Key()) == nil
	if !counted && count == 0 && (reworded || op.replays && len(op.origins) > 0) {
		return Verdict{Action: Omit}
	}
	return Verdict{Action: Write, Count: min(count, additions(op.diffs.own()))}
}

// foreign returns the part of a commit's count that no agent on this machine accounts for, and
// whether it has a count at all.
func (t *Tree) foreign(r records, o *origin) (int, bool) {
	stated, found := trailer.Parse(o.Message, "#", false).Count()
	if stated == 0 {
		return 0, found
	}
	if o.diffs == nil {
		t.want(func() (err error) { _, o.diffs, err = t.DiffsOf(o.ID); return err })
		return 0, found
	}
	local, recorded := load[Record](r.Get(commitBucket, t.repoKey+o.diffs.Key()))
	if !recorded {
		local = t.tally(r, o.diffs)
	}
	return max(0, stated-local.Lines), found
}

// addedLines returns the lines that a commit adds to the files that count.
func (t *Tree) addedLines(diffs Diffs) (added []authorship.Line) {
	for _, change := range t.countable(diffs.own()) {
		old, new := t.object(change.Old).lines, t.object(change.New).lines
		if t.wanting() == nil {
			added = append(added, authorship.Added(old, new)...)
		}
	}
	return added
}

// unclaimed returns how often each text is added by a commit, other than by an agent on this machine.
func (t *Tree) unclaimed(diffs Diffs, record Record) map[uint64]int {
	texts, blobs := map[uint64]int{}, map[string]string{}
	for _, line := range t.addedLines(diffs) {
		texts[line.Key]++
	}
	for _, change := range diffs[0] {
		blobs[change.Path] = change.New
	}
	for _, file := range record.Files {
		lines := t.object(blobs[string(file.Path)]).lines
		for _, span := range file.Spans {
			for _, line := range lines[span.Line-1:][:span.Length] {
				texts[line.Key]--
			}
		}
	}
	return texts
}

// surviving returns how many of an origin's lines are among the unclaimed, and claims them.
// Which of them its trailer counted is not known, so a count is carried as far as it can hold.
func surviving(added []authorship.Line, unclaimed map[uint64]int) (count int) {
	weight := 0
	for _, line := range added {
		if unclaimed[line.Key] > 0 {
			unclaimed[line.Key]--
			count, weight = count+1, weight+int(line.Weight)
		}
	}
	if weight < authorship.MoveWeight && 2*count < len(added) {
		return 0 // a brace here and there is chance
	}
	return count
}
