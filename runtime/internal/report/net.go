package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/lineage"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
)

// Net is the count of a branch as one commit. Lines that a later commit rewrote or removed are not in it.
type Net struct {
	Lines
	// UpperBound is set if trailers leave it open how many of their lines were kept.
	UpperBound bool
	// Unknown is how many of the added lines come from commits with no count. They are not in AI.
	Unknown               int
	Commits, WithoutCount int
	Files                 []NetFile
	// Record lists the agents' lines, as far as they are known. A trailer adds to AI without saying where.
	Record linedb.Record
}

// NetFile is one file of a Net. Its AI is the lines that the Net's Record lists.
type NetFile struct {
	Path string
	Lines
}

// Agents gives the count to use, in parts by who wrote them. An agent may have several.
func (n Net) Agents(use func(path, editor, model string, lines int)) {
	for _, file := range n.Record.Files {
		for _, span := range file.Spans {
			author := n.Record.Authors[span.Author]
			use(string(file.Path), cmp.Or(author.Editor, Unknown), cmp.Or(author.Model, Unknown), span.Length)
		}
	}
	if unplaced := n.AI - n.Record.Lines; unplaced > 0 {
		use("", Unknown, Unknown, unplaced)
	}
}

// A tracedFile is a file that a branch changes, with the origin of each line that it ends with.
type tracedFile struct {
	change        git.Change
	before, after []authorship.Line
	origins       []lineage.Origin
}

func readTracedFile(client *git.Client, change git.Change) (tracedFile, error) {
	before, err := lineage.ReadLines(client, change.Old)
	if err != nil {
		return tracedFile{}, err
	}
	after, err := lineage.ReadLines(client, change.New)
	return tracedFile{change: change, before: before, after: after, origins: make([]lineage.Origin, len(after))}, err
}

// broughtIn returns the indexes of the lines that the branch wrote and that the file did not have already.
func (f tracedFile) broughtIn() []int {
	isFromBranch := func(n int) bool { return f.origins[n].Commit != "" }
	alreadyThere := authorship.AlreadyIn(f.before, f.after, isFromBranch)
	var indexes []int
	for n := range f.after {
		if isFromBranch(n) && !alreadyThere[n] {
			indexes = append(indexes, n)
		}
	}
	// What git does not show as added is braces and blanks, so the lightest lines go.
	if len(indexes) > f.change.Added {
		slices.SortStableFunc(indexes, func(a, b int) int { return int(f.after[b].Weight) - int(f.after[a].Weight) })
		indexes = indexes[:f.change.Added]
		slices.Sort(indexes)
	}
	return indexes
}

// A contribution is what is left of one commit, apart from the lines that its note or record lists.
type contribution struct {
	commit *Commit
	known  *linedb.Record
	// unlisted is how many lines the commit added that are not listed, and unlistedAI how many of those its count covers.
	unlisted, unlistedAI int
	// pieces tells how many lines each unlisted line has become. A wrapped line becomes several.
	pieces map[lineage.Place]int
}

func newContribution(c *Commit) *contribution {
	listed := c.lines(c.detail(), nil)
	return &contribution{
		commit: c, known: c.detail(), pieces: map[lineage.Place]int{},
		unlisted: c.Added - listed, unlistedAI: max(c.AI-listed, 0),
	}
}

// authorOf returns the agent that wrote one of the commit's lines, or nil if none is known to have.
func (c *contribution) authorOf(place lineage.Place) *linedb.Author {
	author := authorAt(c.known, place.Path, place.Line)
	coversEveryLine := c.unlistedAI > 0 && c.unlistedAI == c.unlisted && !c.commit.UpperBound
	if author == nil && coversEveryLine {
		return &linedb.Author{}
	}
	return author
}

// bounds returns the fewest and the most agents' lines that can be left of the unlisted ones.
func (c *contribution) bounds() (fewest, most int) {
	sizes := slices.Sorted(maps.Values(c.pieces))
	for _, size := range sizes[max(len(sizes)-c.unlistedAI, 0):] {
		most += size
	}
	if c.commit.UpperBound {
		return 0, most
	}
	gone := max(c.unlisted-len(sizes), 0)
	for _, size := range sizes[:min(max(c.unlistedAI-gone, 0), len(sizes))] {
		fewest += size
	}
	return fewest, most
}

// lacksCount is false for a clean merge, which adds no line of its own.
func (c *Commit) lacksCount() bool {
	return !c.Counted && (!c.isMerge() || additions(c.own) > 0)
}

func sumNet(commits []*Commit, files []tracedFile) Net {
	net := Net{Commits: len(commits), WithoutCount: len(those(commits, (*Commit).lacksCount))}
	contributions := map[string]*contribution{}
	for _, c := range commits {
		contributions[c.ID] = newContribution(c)
	}
	for _, file := range files {
		total := NetFile{Path: file.change.Path, Lines: Lines{Added: file.change.Added}}
		for _, n := range file.broughtIn() {
			origin := file.origins[n]
			from := contributions[origin.Commit]
			switch author := from.authorOf(origin.Place); {
			case author != nil:
				total.AI++
				addLine(&net.Record, total.Path, n+1, *author)
			case from.commit.lacksCount():
				net.Unknown++
			default:
				from.pieces[origin.Place]++
			}
		}
		net.Files = append(net.Files, total)
		net.AI += total.AI
		net.Added += total.Added
	}
	for _, from := range contributions {
		fewest, most := from.bounds()
		net.AI += most
		net.UpperBound = net.UpperBound || fewest < most
	}
	return net
}

// addLine adds one line to a record. Lines must come in order, file by file.
func addLine(record *linedb.Record, path string, line int, author linedb.Author) {
	index := slices.Index(record.Authors, author)
	if index < 0 {
		index = len(record.Authors)
		record.Authors = append(record.Authors, author)
	}
	if len(record.Files) == 0 || string(record.Files[len(record.Files)-1].Path) != path {
		record.Files = append(record.Files, linedb.FileRecord{Path: []byte(path)})
	}
	record.Lines++
	file := &record.Files[len(record.Files)-1]
	if len(file.Spans) > 0 {
		last := &file.Spans[len(file.Spans)-1]
		if last.Author == index && last.Line+last.Length == line {
			last.Length++
			return
		}
	}
	file.Spans = append(file.Spans, linedb.Span{Line: line, Length: 1, Author: index})
}
