package notes

import (
	"cmp"
	"strings"
)

// A Recovery is the count of a commit that a forge made, as worked out from the request's own commits.
// It stands in the note's metadata, since trailers can give a count without saying which lines it is.
type Recovery struct {
	Request string `json:"request,omitempty"` // Request is the ref of a squashed request, such as refs/pull/7/head.
	Head    string `json:"head"`              // Head is the commit of the request that this one stands for.
	AI      int    `json:"ai_lines"`
	// UpperBound is set if trailers leave it open how many of their lines were kept.
	UpperBound bool `json:"upper_bound"`
	// Unknown is how many more lines come from commits that have no count.
	Unknown int `json:"unknown_lines"`
}

// IsExact reports whether AI is the commit's count, no more and no less.
func (r *Recovery) IsExact() bool { return !r.UpperBound && r.Unknown == 0 }

// RecoveryIn returns the Recovery in a commit's note, or nil. One that git has copied from another commit is left out.
func RecoveryIn(text, commit string) *Recovery {
	if !strings.Contains(text, `"x7_recovered"`) {
		return nil
	}
	_, meta, err := splitNote(text)
	if err != nil || meta.Commit != commit || meta.Recovered == nil {
		return nil
	}
	if meta.Recovered.AI < 0 || meta.Recovered.Unknown < 0 {
		return nil
	}
	return meta.Recovered
}

// A Summary is how much a note knows.
type Summary struct {
	Foreign   bool // Foreign is set for another tool's note. The other fields are then zero.
	Recovery  *Recovery
	Lines     int // Lines is how many agents' lines the note lists.
	WithAgent int // WithAgent is how many of those have a named editor.
}

// Summarize reads a commit's note.
func Summarize(text, commit string) Summary {
	if !writtenByX7(text) {
		return Summary{Foreign: true}
	}
	record, _ := Parse(text) // A damaged note knows no lines.
	summary := Summary{Recovery: RecoveryIn(text, commit), Lines: record.Lines}
	for _, file := range record.Files {
		for _, span := range file.Spans {
			if record.Authors[span.Author].Editor != "" {
				summary.WithAgent += span.Length
			}
		}
	}
	return summary
}

// knowsMoreThan compares two of x7's notes on one commit. A recovered note comes first, since it has every
// author's lines, where the other may have only one machine's.
func (s Summary) knowsMoreThan(other Summary) bool {
	return cmp.Or(s.certainty()-other.certainty(), s.WithAgent-other.WithAgent, s.Lines-other.Lines) > 0
}

func (s Summary) certainty() int {
	switch {
	case s.Recovery == nil:
		return 0
	case !s.Recovery.IsExact():
		return 1
	default:
		return 2
	}
}
