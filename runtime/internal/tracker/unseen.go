package tracker

import (
	"slices"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
)

const writtenOutOfSight = "an agent's command may have written a file while git ignored it"

// doubtUnseenFiles finds the new files that date from an earlier sweep, whose scan did not list them.
// What is not loaded stays on the queue, where observe finds it.
func doubtUnseenFiles(c *checkpoint, changes []*change) {
	past := pastSweeps{tx: c.tx, tree: c.tree.ID.Key}
	for _, change := range changes {
		if isFirstSight(c, change) && datesFromSweep(c, &past, change) {
			// If that scan's HEAD has the file, the sweep only had git check it out.
			inHead, loaded := c.tree.Content.Objects.Get(content.At(c.state.Head, change.path))
			if loaded && inHead.ID == "" {
				change.doubt = writtenOutOfSight
			}
		}
	}
}

func isFirstSight(c *checkpoint, change *change) bool {
	if change.watched || change.wasSeen || change.stamp.Modified == 0 || len(change.text.Lines) == 0 {
		return false
	}
	inHead, _ := c.tree.Content.Objects.IDOf(content.At(c.head, change.path))
	return inHead == "" && change.kind != overwritten && !c.tx.Versions.HadAgentLines(change.path)
}

func datesFromSweep(c *checkpoint, past *pastSweeps, change *change) bool {
	// The human may save a file just as a sweep ends, and the file system's clock lags.
	const margin = int64(50 * time.Millisecond)
	created := c.tree.Content.Files.Created(change.path).UnixNano()
	modified := max(change.stamp.Modified, created) // A file that is unpacked from an archive is given an older time.
	if past.include(modified, margin) {
		return true
	}
	if !past.include(modified, 0) && !past.include(created, 0) {
		return false
	}
	ignored, _ := c.answers.isIgnored.Get(change.path)
	return ignored
}

// pastSweeps reads each day's periods once.
type pastSweeps struct {
	tx    *linedb.Tx
	tree  linedb.TreeKey
	byDay map[int64][]linedb.Period
}

// include reports whether a sweep ran at a moment, and for at least margin after it.
func (p *pastSweeps) include(moment, margin int64) bool {
	day := moment / int64(24*time.Hour)
	periods, known := p.byDay[day]
	if !known {
		if p.byDay == nil {
			p.byDay = map[int64][]linedb.Period{}
		}
		periods = slices.Collect(p.tx.Periods.Near(p.tree, moment))
		p.byDay[day] = periods
	}
	return slices.ContainsFunc(periods, func(period linedb.Period) bool { return period.Started <= moment && moment+margin <= period.Ended })
}
