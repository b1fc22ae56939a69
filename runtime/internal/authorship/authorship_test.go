package authorship

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// marked reads lines that start with their batch's digit, 0 for the human, and are separated by |.
func marked(text string) []Line {
	var plain strings.Builder
	parts := strings.Split(text, "|")
	for _, part := range parts {
		plain.WriteString(part[1:] + "\n")
	}
	lines := Split([]byte(plain.String()))
	for i, part := range parts {
		if batch := Batch(part[0] - '0'); batch > 0 {
			lines[i].ID = batch.Line(i)
		}
	}
	return lines
}

func split(text string) []Line { return Split([]byte(strings.ReplaceAll(text, "|", "\n") + "\n")) }

// batches spells each line's batch, and ? for one that is open.
func batches(d *Draft) string {
	var text strings.Builder
	for i, line := range d.Lines {
		if d.isUnmatched(i) {
			text.WriteString("?")
		} else {
			fmt.Fprint(&text, line.ID.Batch())
		}
	}
	return text.String()
}

func TestLinesKeepTheirAuthors(t *testing.T) {
	const long = "value = compute(first_argument)"
	for _, c := range []struct{ name, old, new, want string }{
		{"a changed line is new", "1a = 1|1b = 2", "a = 1|b = 3", "1?"},
		{"spacing, quotes and punctuation", `1f("a",b)|0x`, "\tf( 'a', b, );\r|x", "10"},
		{"a continuation", "1make all install", `make all \|  install`, "11"},
		{"wrapping", "0a|1f(one, two)|0b", "a|f(|one,|two,|)|b", "011110"},
		{"joining", "0a|1f(|1one,|1two|1)|0b", "a|f(one, two)|b", "010"},
		{"a reflowed paragraph", "1one two three|0four five six seven", "one two|three four five|six seven", "100"},
		{"wrapping beside a change", "1f(one, two)|0old|2g(three, four)", "f(|one, two)|new|g(three,|four)", "11?22"},
		{"wrapping beside a like brace", "0x(|0a|0)|1y(b)", "x(|a|)|y(|b|)", "000111"},
		{"sorted imports", "0import os|1import re|0import io", "import io|import os|import re", "001"},
		{"a function between two like it", "0f a {|0\treturn|0}|0|0f c {|0\treturn|0}", "f a {|\treturn|}||f b {|\treturn|}||f c {|\treturn|}", "0000????000"},
		{"a function that starts as the next does", "0x|0|0@Test|0f a", "x||@Test|f b||@Test|f a", "00???00"},
		{"removing what came together", "0x|0|1@Test|1f b|1|0@Test|0f a", "x||@Test|f a", "0000"},
		{"removing a whole paragraph", "0f a|1}|1|0f b|0}|0|0f c", "f a|}||f c", "0110"},
		{"of two like lines the agent's goes", "0a|1}|0}|0b", "a|}|b", "000"},
		{"a moved block", "1" + long + "|1}|0a|0b|0c", "a|b|c|" + long + "|}", "00011"},
		{"a block that is moved and wrapped", "1f {|1g(one, two)|0a|0b|0c", "a|b|c|f {|g(|one, two)", "000111"},
		{"a copy is new", "1" + long + "|0a", long + "|a|" + long, "10?"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := NewDraft("f", split(c.new))
			NewPool(d.MatchPrevious(marked(c.old))).MatchMovedLines(d)
			if got := batches(d); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestPoolHandsOutOnlyCredibleRuns(t *testing.T) {
	const long, boilerplate = "value = compute(first_argument)", "if err != nil {|return errors.Wrap(err)|}"
	mark := func(digit, text string) string { return digit + strings.ReplaceAll(text, "|", "|"+digit) }
	for _, c := range []struct{ name, was, became, path, earlier, new, want string }{
		{"heavy, in another file", "0a|1" + long + "|1}", "a", "g", "0b", "b|" + long + "|}", "011"},
		{"light, in another file", "0a|1x = 1", "a", "g", "0a", "a|x = 1", "0?"},
		{"light, back in its place", "0a|1x = 1|0b", "a|b", "f", "0a|0b", "a|x = 1|b", "010"},
		{"light, in another place", "0a|1x = 1|0b|0c", "a|b|c", "f", "0a|0b|0c", "a|b|c|x = 1", "000?"},
		{"a brace from a longer run", "0a|1" + long + "|1}", "a", "f", "0a", "a|other|}", "0??"},
		{"one line of a longer run", "0a|1" + long + "|1" + long + "2", "a", "g", "0b", "b|" + long, "01"},
		{"an import", "0a|1import a.very.long.library.name|1x = 1", "a", "g", "0b", "b|import a.very.long.library.name", "0?"},
		{"with no line left whole", "0a|1" + long, "a", "g", "0b", "b|value = compute(|first_argument|)", "0111"},
		{"wrapped on the way", "0a|1func f() {|1" + long + "|1}", "a", "g", "0b", "b|func f() {|value = compute(|first_argument,|)|}", "011111"},
		{"put in brackets on the way", "0a|1" + long, "a", "g", "0b", "b|value = (|  compute(first_argument)|)", "0111"},
		{"refilled on the way", "0a|1# The price has tax and shipping in it.", "a", "g", "0b", "b|# The price has tax and|# shipping in it.", "011"},
		{"once only", "0a|1" + long, "a", "g", "0b", long + "|b|" + long, "10?"},
		{"with its blank line at the other end", "0a|1" + long + "|1|0b", "a|b", "g", "0c", "c||" + long, "011"},
		{"boilerplate", mark("0", "one|"+boilerplate) + "|" + mark("1", "two|"+boilerplate), "one|" + boilerplate, "g", "0b", "b|three|" + boilerplate, "0????"},
	} {
		t.Run(c.name, func(t *testing.T) {
			pool := NewPool(NewDraft("f", split(c.became)).MatchPrevious(marked(c.was)))
			d := NewDraft(c.path, split(c.new))
			d.MatchPrevious(marked(c.earlier))
			if pool.MatchMovedLines(d); batches(d) != c.want {
				t.Errorf("got %s, want %s", batches(d), c.want)
			}
		})
	}
}

func TestAnUnseenVersionGetsNoBatchByItsBraces(t *testing.T) {
	like := marked("0f a {|1new|0}|2f b {|2}|0f c {")
	for unseen, want := range map[string]string{"f a {|old|}|f c {": "0??0", "f a {|old|}|f b {|}|f c {": "0?0220"} {
		d := NewDraft("f", split(unseen))
		if d.MatchSimilar(like); batches(d) != want {
			t.Errorf("%s: got %s, want %s", unseen, batches(d), want)
		}
	}
}

func TestARenamedFileIsAdopted(t *testing.T) {
	for new, want := range map[string]string{"port: 80|tls": "10", "port: 80|tls|x": "10?", "tls|something else entirely": "??"} {
		pool := NewPool(NewDraft("old", nil).MatchPrevious(marked("1port: 80|0tls")))
		d := NewDraft("new", split(new))
		if pool.MatchRenamedFile(d); batches(d) != want {
			t.Errorf("%s: got %s, want %s", new, batches(d), want)
		}
	}
}

func TestAnEditAccountsOnlyForItsLines(t *testing.T) {
	for _, c := range []struct {
		expected, found string
		want            []int
	}{
		{"f(a, b)|}", "typed|f(|a, b)|}|}", []int{1, 2, 3}},
		{"x = 1||}", "typed||}", nil},
		{"}|x = 1", "x = 1|}", []int{0, 1}},
	} {
		if got := NewDraft("f", split(c.found)).AccountedFor(split(c.expected)); !slices.Equal(got, c.want) {
			t.Errorf("%s in %s: got %v, want %v", c.expected, c.found, got, c.want)
		}
	}
}

func randomLines(random *rand.Rand, count, kinds int) []Line {
	var text strings.Builder
	for range count {
		fmt.Fprintf(&text, "%c\n", "(){}[]<>"[random.IntN(kinds)]) // no weight, so no anchors and no wrapping
	}
	return Split([]byte(text.String()))
}

func longestCommon(a, b []Line) int {
	row := make([]int, len(b)+1)
	for _, x := range a {
		diagonal := 0
		for j, y := range b {
			best := max(row[j], row[j+1])
			if x.Key == y.Key {
				best = diagonal + 1
			}
			diagonal, row[j+1] = row[j+1], best
		}
	}
	return row[len(b)]
}

func TestAlignmentIsALongestCommonSubsequence(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 3000 {
		size := 30
		if round%1000 == 0 {
			size = 5000 // past maxEdits, where it need only be sound
		}
		kinds := 1 + random.IntN(8)
		old, new := randomLines(random, random.IntN(size), kinds), randomLines(random, random.IntN(size), kinds)
		a, paired, last := align(old, new), 0, int32(none)
		for n, o := range a.source {
			if o == none {
				continue
			}
			if o <= last || old[o].Key != new[n].Key || !a.kept[o] {
				t.Fatalf("round %d: new line %d is paired with %d after %d", round, n, o, last)
			}
			paired, last = paired+1, o
		}
		kept := len(slices.DeleteFunc(slices.Clone(a.kept), func(kept bool) bool { return !kept }))
		if want := longestCommon(old, new); kept != paired || paired < want/2 || size == 30 && paired != want {
			t.Fatalf("round %d: %d paired and %d kept, want %d", round, paired, kept, want)
		}
	}
}

// However a text is broken into lines, no line of it is new.
func TestAnyWrappingKeepsEveryLine(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 1000 {
		var versions [2]string
		for statement := range 1 + random.IntN(8) {
			for word := range 1 + random.IntN(8) {
				for i := range versions {
					versions[i] += fmt.Sprintf("w%d_%d%s", statement, word, []string{" ", ", ", "\n  "}[random.IntN(3)])
				}
			}
			for i := range versions {
				versions[i] = strings.TrimRight(versions[i], ", \n") + "\n"
			}
		}
		if added := Added(Split([]byte(versions[0])), Split([]byte(versions[1]))); len(added) > 0 {
			t.Fatalf("round %d: %d lines are new between\n%s\nand\n%s", round, len(added), versions[0], versions[1])
		}
	}
}

func FuzzStoredLines(f *testing.F) {
	f.Add([]byte("a\n\n}\n}\nb = 'c'"), []byte{3, 0, 0xff})
	f.Fuzz(func(t *testing.T, text, noise []byte) {
		lines := Split(text)
		for i := range lines {
			if lines[i].indent = 0; i < len(noise) && noise[i]%3 > 0 {
				lines[i].ID = Batch(noise[i] % 3).Line(i)
			}
		}
		if diff := cmp.Diff(lines, StoredLines(AppendLines(nil, lines)).Lines(), cmp.AllowUnexported(Line{}, digest{})); diff != "" {
			t.Error(diff)
		}
		if got := StoredLines(noise); len(got.Lines()) != got.Len() {
			t.Errorf("noise decodes to %d lines of %d", len(got.Lines()), got.Len())
		}
	})
}

func BenchmarkAlignRepetitiveLines(b *testing.B) {
	for _, count := range []int{20_000, 200_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			random := rand.New(rand.NewPCG(5, 6))
			old, new := randomLines(random, count, 8), randomLines(random, count, 8)
			for b.Loop() {
				align(old, new)
			}
		})
	}
}
