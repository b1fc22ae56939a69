package report

import (
	"strings"
	"testing"
)

func TestReadStatement(t *testing.T) {
	exact := func(n int) statement { return statement{count: n, found: true} }
	sum := func(n int) statement { return statement{count: n, found: true, upperBound: true} }
	partial := func(s statement) statement { s.partial = true; return s }
	// In a message, | is a line end and @ is the trailer's key.
	const forge = "Topic (#1)||* one||Why.||@ 3||* two||@ 4|"
	const local = "Squashed commit of the following:||commit 1|Author: Dev||    two|    |    @ 4||commit 2||    one|    |    @ 3|"
	for name, c := range map[string]struct {
		message string
		want    statement
	}{
		"none":                       {"Title||Body.|", statement{}},
		"a title":                    {"@ 3|", statement{}},
		"its own":                    {"Title||@ 3|Signed-off-by: Dev|", exact(3)},
		"zero":                       {"Title||@ 0|", exact(0)},
		"another letter case":        {"Title||X7-AI-Lines : 3", exact(3)},
		"under a list":               {"Title||* this|* that||@ 3|", exact(3)},
		"above a forge's co-authors": {"Title||Text.||@ 3||---------||Co-authored-by: Dev|", exact(3)},
		"an example in prose":        {"Title||It ends with|@ 99|and so on.||@ 3|", exact(3)},
		"an indented example":        {"Title||Like so:||    @ 99|", statement{}},
		"a squash":                   {forge, sum(7)},
		"a squash with co-authors":   {forge + "|---------||Co-authored-by: Dev|", sum(7)},
		"a squash with no gaps":      {"Topic||* one|@ 3|* two|@ 4|", sum(7)},
		"a squash with no bullets":   {"Topic||fix: one||@ 3||fix: two||@ 4|", sum(7)},
		"a squash of bare trailers":  {"Topic||@ 3|@ 4|", sum(7)},
		"a squash with one count":    {"Topic||* one||@ 3||* two|", partial(sum(3))},
		"a squash with a last count": {"Topic (#1)||* one||* two||@ 3|", partial(exact(3))},
		"a squash with two of three": {forge + "|* three|", partial(sum(7))},
		"a squash with a merge":      {forge + "|* Merge branch 'main' into topic|", sum(7)},
		"a squash with a list":       {"Topic (#1)||* one||* a|* b||@ 3||* two||@ 4|", sum(7)},
		"git's squash, partly":       {local + "|commit 3||    none|", partial(sum(7))},
		"under a spaced list":        {"Title||* this||* that||@ 3|", exact(3)},
		"git's squash":               {local, sum(7)},
		"pasted at the end":          {forge + "|@ 5|", exact(5)},
		"pasted after co-authors":    {forge + "|---------||Co-authored-by: Dev|@ 5|", exact(5)},
		"pasted after a description": {forge + "|Closes it.||@ 5|", exact(5)},
		"pasted above the list":      {"Topic||About it.||@ 5||* one||@ 3||* two||@ 4|", exact(5)},
		"pasted with no bullets":     {"Topic||one||@ 3||two||@ 4||@ 5|", exact(5)},
		"pasted under git's squash":  {local + "|@ 5|", exact(5)},
		"malformed":                  {"Title||@ many|@ -1|@|@ 99999999999999999999|", statement{malformed: 4}},
		"partly malformed":           {forge + "|* three||@ 1.5|", statement{count: 7, found: true, upperBound: true, partial: true, malformed: 1}},
	} {
		for _, end := range []string{"\n", "\r\n"} {
			if got := readStatement(strings.NewReplacer("|", end, "@", "x7-ai-lines:").Replace(c.message)); got != c.want {
				t.Errorf("%s, with %q: got %+v, want %+v", name, end, got, c.want)
			}
		}
	}
}
