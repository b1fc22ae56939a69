package lineage

import "slices"

// A lineID tells a followed line from every other. The pieces of a wrapped line share one. 0 is any other line.
type lineID uint32

// An Outcome is what became of the tagged lines of a History.
type Outcome struct {
	tags  []Tag             // tags holds the Tag of each lineID.
	hosts map[lineID]lineID // hosts gives the line that each joined line has become a part of.
	tip   map[string]*versionState
}

// A Survival is how many lines were given one Tag, and how many of those are at the tip.
type Survival struct{ Added, Surviving int }

// Survival returns the figures of each Tag. A line counts once, however it has been wrapped or joined since.
func (o *Outcome) Survival() map[Tag]Survival {
	atTip := make([]bool, len(o.tags))
	for _, version := range o.tip {
		for _, line := range version.lines {
			atTip[line] = true
		}
	}
	figures := map[Tag]Survival{}
	for line, tag := range o.tags {
		figure := figures[tag]
		figure.Added++
		if o.survives(lineID(line), atTip) {
			figure.Surviving++
		}
		figures[tag] = figure
	}
	delete(figures, 0)
	return figures
}

// maxJoins is how often a line is followed from one host to the next. Two branches can join lines in a circle.
const maxJoins = 16

func (o *Outcome) survives(line lineID, atTip []bool) bool {
	for joins := 0; line != 0 && joins <= maxJoins; joins++ {
		if atTip[line] {
			return true
		}
		line = o.hosts[line]
	}
	return false
}

// TagAt returns the Tag of a line at the tip.
func (o *Outcome) TagAt(place Place) Tag {
	return o.tags[o.tip[place.Path].line(int32(place.Line-1))]
}

func (o *Outcome) newLine(tag Tag) lineID {
	o.tags = append(o.tags, tag)
	return lineID(len(o.tags) - 1)
}

// apply sets the lines of the versions that a step makes. One that has been seen before keeps the lines that it had.
func (o *Outcome) apply(s *step, compared comparedStep) {
	hosts := o.recordJoins(s, compared)
	for i, change := range s.changes {
		switch {
		case change.after == nil || change.after.hasTaggedLines():
		case s.onlyRenames():
			change.after.lines = change.sameContent().lines
		default:
			change.after.lines = o.linesAfter(s, compared, i, hosts)
		}
	}
}

// A parentLine is an old line of one of a step's parents.
type parentLine struct {
	parent int
	oldLine
}

func (s *step) lineAt(old parentLine) lineID {
	return s.changes[old.file].before[old.parent].line(old.index)
}

// recordJoins notes the host of each followed line that the step joins to another. It returns the
// identities that it had to give to hosts which were not followed themselves.
func (o *Outcome) recordJoins(s *step, compared comparedStep) map[parentLine]lineID {
	newHosts := map[parentLine]lineID{}
	for parent, matching := range compared.byParent {
		for _, join := range matching.joins() {
			piece := s.lineAt(parentLine{parent, join.piece})
			place := parentLine{parent, join.host}
			host := max(s.lineAt(place), newHosts[place])
			if piece == 0 || piece == host {
				continue
			}
			if host == 0 {
				host = o.newLine(0)
				newHosts[place] = host
			}
			o.hosts[piece] = host
		}
	}
	return newHosts
}

// linesAfter returns the lines of one of the step's files, or nil if none of them is followed.
func (o *Outcome) linesAfter(s *step, compared comparedStep, file int, newHosts map[parentLine]lineID) []lineID {
	lines := make([]lineID, len(compared.byParent[0].sources[file]))
	for n := range lines {
		old, found := compared.sourceOf(file, n)
		if found {
			lines[n] = max(s.lineAt(old), newHosts[old])
			continue
		}
		if !compared.counts[file] {
			continue
		}
		tag := s.tagger.Tag(Place{Path: s.changes[file].after.Path, Line: n + 1})
		if tag != 0 {
			lines[n] = o.newLine(tag)
		}
	}
	if !slices.ContainsFunc(lines, func(line lineID) bool { return line != 0 }) {
		return nil
	}
	return lines
}

// sourceOf returns a line's place in the first parent that has it.
func (c comparedStep) sourceOf(file, n int) (parentLine, bool) {
	for parent, matching := range c.byParent {
		if old := matching.sources[file][n]; old != noLine {
			return parentLine{parent, old}, true
		}
	}
	return parentLine{}, false
}
