package authorship

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// written returns the stored lines of texts that follow each other. The first is batch 1, the next batch 2.
func written(texts ...string) []Line {
	lines := Split([]byte(strings.Join(texts, "\n") + "\n"))
	n := 0
	for i, text := range texts {
		for range strings.Count(text, "\n") + 1 {
			lines[n].ID = Batch(i + 1).Line(n)
			n++
		}
	}
	return StoredLines(AppendLines(nil, lines)).Lines()
}

// batchesAfter spells the batches of a version that follows the old one, and ? for each new line.
func batchesAfter(old []Line, texts ...string) string {
	d := NewDraft("f", Split([]byte(strings.Join(texts, "\n")+"\n")))
	NewPool(d.MatchPrevious(old)).MatchMovedLines(d)
	return batches(d)
}

// eachLine repeats a mark once for each line of a text.
func eachLine(mark, text string) string { return strings.Repeat(mark, strings.Count(text, "\n")+1) }

// wrappings holds code as Prettier, ruff and editors lay it out at two widths.
var wrappings = []struct{ name, wide, narrow string }{
	{"a returned condition", "return late || lost;", "return (\n  late ||\n  lost\n);"},
	{"a union", `type Size = "s" | "m";`, "type Size =\n  | \"s\"\n  | \"m\";"},
	{"a union as a parameter", "function f(size: S | M) {}", "function f(\n  size:\n    | S\n    | M,\n) {}"},
	{"an arrow's choice", "const f = (n) => (n ? a : b);", "const f = (n) =>\n  n ? a : b;"},
	{"an element", "const row = open && <Row id={id} />;", "const row = open && (\n  <Row id={id} />\n);"},
	{"a choice of elements", "return a ? <A /> : <B />;", "return a ? (\n  <A />\n) : (\n  <B />\n);"},
	{"a space between elements", "<p>\n  Paid <b>today</b>\n</p>;", "<p>\n  Paid{\" \"}\n  <b>today</b>\n</p>;"},
	{"a callback", "on(name, () => {\n  run();\n});", "on(\n  name,\n  () => {\n    run();\n  },\n);"},
	{"an import", "from shop import tax, price", "from shop import (\n    tax,\n    price,\n)"},
	{"a sum with a division", "def f():\n    n = days // 7 + f(rest)", "def f():\n    n = (\n        days // 7\n        + f(rest)\n    )"},
	{"a leading operator", "area = width * height", "area = (\n    width\n    * height\n)"},
	{"a call in new brackets", "total = add(\n    a, b\n)", "total = (\n    add(\n        a, b\n    )\n)"},
	{"a condition around a call", "if a and has(\n    b, c\n):", "if (\n    a\n    and has(b, c)\n):"},
	{"a loop's targets", "for key, value in pairs:", "for (\n    key,\n    value,\n) in pairs:"},
	{"a comprehension's choice", "[a if b else c for a in d]", "[\n    (\n        a\n        if b\n        else c\n    )\n    for a in d\n]"},
	{"unpacking", "low, high = bounds", "(\n    low,\n    high,\n) = bounds"},
	{"an exception", "except shop.Closed as error:", "except (\n    shop.Closed\n) as error:"},
	{"several contexts", "with a() as x, b() as y:", "with (\n    a() as x,\n    b() as y,\n):"},
	{"a message", "assert paid, \"not paid\"", "assert paid, (\n    \"not paid\"\n)"},
	{"a comment after a value", "limit = 5  # in days", "limit = (\n    5\n)  # in days"},
	{"joined strings", `fail("no such order")`, "fail(\n    \"no such \"\n    \"order\"\n)"},
	{"joined f-strings", `fail(f"no order {id} here")`, "fail(\n    \"no order \"\n    f\"{id} here\"\n)"},
	{"code after a lone bracket", "mood = /:(/\nsum = a + b", "mood = /:(/\nsum = (\n  a + b\n)"},
	{"code after a docstring", "\"\"\"Smile\n  (once.\n\"\"\"\nsum = a + b", "\"\"\"Smile\n  (once.\n\"\"\"\nsum = (\n  a + b\n)"},
	{"a // comment", "// One two three four\n// five six.", "// One two\n// three four five\n// six."},
	{"a # comment", "# One two three four\n# five six.", "# One two\n# three four five\n# six."},
	{"a -- comment", "-- One two three.", "-- One two\n-- three."},
	{"a block comment", "/** One two three. */", "/**\n * One two\n * three.\n */"},
	{"a quotation", "\n> One two three\n> four.", "\n> One two\n> three four."},
}

// Each text stands twice, by two authors, so that no line is an anchor and none may go to its neighbour.
func TestWrappingKeepsAuthorsBothWays(t *testing.T) {
	for _, c := range wrappings {
		t.Run(c.name, func(t *testing.T) {
			for from, to := range map[string]string{c.wide: c.narrow, c.narrow: c.wide} {
				old := written("first();", from, from, "last();")
				both := eachLine("2", to) + eachLine("3", to)
				if got, want := batchesAfter(old, "first();", to, to, "last();"), "1"+both+"4"; got != want {
					t.Errorf("to\n%s\ngot %s, want %s", to, got, want)
				}
				if got, want := batchesAfter(old, "start();", to, to, "end();"), "?"+both+"?"; got != want {
					t.Errorf("between two changes, to\n%s\ngot %s, want %s", to, got, want)
				}
			}
		})
	}
}

func TestARealChangeIsNoWrapping(t *testing.T) {
	const wide, narrow = "send(order, customer, address);", "send(\n  order,\n  customer,\n  address,\n);"
	for _, c := range []struct{ name, old, new string }{
		{"precedence", "x = a + b * c;", "x = (a + b) * c;"},
		{"precedence, wrapped", "return a && b || c;", "return (\n  a &&\n  (b || c)\n);"},
		{"a call", "x = load;", "x =\n  load();"},
		{"an argument", "x = not a;", "x = not(\n  a\n).b;"},
		{"a tuple", "f(a, b);", "f(\n  (a, b));"},
		{"an operator", "x = a * b;", "x = (\n  a\n  / b\n);"},
		{"a bar between members", "type T = A & B;", "type T =\n  | A\n  | B;"},
		{"commenting out", "run(a);", "// run(a);"},
		{"commenting out, wrapped", "run(a, b);", "# run(a,\n# b);"},
		{"a heading's level", "# Orders", "## Orders"},
		{"an f-string", `say("{name}");`, `say(f"{name}");`},
		{"a word of a comment", "// One two three.", "// One too\n// three."},
	} {
		t.Run(c.name, func(t *testing.T) {
			for from, to := range map[string]string{c.old: c.new, c.new: c.old} {
				// The change stays a change while a formatter runs over the rest of the file.
				got := batchesAfter(written(wide, "keep();", from), narrow, "keep();", to)
				if want := "111112" + eachLine("?", to); got != want {
					t.Errorf("to\n%s\ngot %s, want %s", to, got, want)
				}
			}
		})
	}
}

func TestLayoutAloneIsAFormattersOnlyAmongWrapping(t *testing.T) {
	old := written("f(a, b);", "keep();", "g(x => x);", "end();")
	for new, want := range map[string]string{
		"f(a, b);\nkeep();\ng((x) => x);\n\nend();":              "12??4",
		"f(a,\nb);\nkeep();\ng((x) => x);\n\nend();":             "112334",
		"f(a,\nb);\nkeep();\ng((x) => x);\n\nend();\np;\nq;\nr;": "112??4???",
	} {
		if got := batchesAfter(old, new); got != want {
			t.Errorf("to\n%s\ngot %s, want %s", new, got, want)
		}
	}
}

func TestWrappingIsFollowedInALargeFile(t *testing.T) {
	const items = 15_000
	narrow := strings.Repeat("x = (\n  a + b\n)\n", items) + "end"
	wide := strings.Repeat("x = a + b\n", items) + "end"
	for _, c := range []struct{ name, old, newFirst, new, wantFirst string }{
		{"from one line", strings.Repeat("[1, 2], ", items), "first", strings.Repeat("[\n1,\n2\n],\n", items-1) + "[\n1,\n2\n]", "1"},
		{"wrapped after a change", wide, "changed", narrow, "?"},
		{"joined after a change", narrow, "changed", wide, "?"},
	} {
		got := batchesAfter(written("first", c.old), c.newFirst, c.new)
		if got != c.wantFirst+eachLine("2", c.new) {
			t.Errorf("%s: %d lines are new, and the first is %s", c.name, strings.Count(got, "?"), got[:1])
		}
	}
}

// The bytes are what the first release stored for "f(a, b)" and "// c d" by batch 1, and the human's "e".
func TestLinesStoredWithoutBareTextsKeepTheirAuthors(t *testing.T) {
	stored := StoredLines("\x03\x87\x0c\x94\xa3\x0b\x75\x93\x7d\x05\x00\x00\x00\x03\x00\xb9\xd3\x77\x00\xad\x6d\x65" +
		"\xb8\x04\x00\x00\x00\x02\x00\x66\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x01\x00\x02\x80\x80\x80\x08\x01\x00")
	for new, want := range map[string]string{"f(a, b)\n// c d\ne": "110", "f(\na,\nb\n)\n// c d\ne\ng": "111110?"} {
		if got := batchesAfter(stored.Lines(), new); got != want {
			t.Errorf("to\n%s\ngot %s, want %s", new, got, want)
		}
	}
}

// Stored lines are compared with those that a later x7 reads, so their bare texts are a format.
func TestBareTextsAreStoredAsBefore(t *testing.T) {
	lines := Split([]byte("x = (a)\nb\n# c\nf\"{d}\"\n"))
	const want = "0003e9753c5401016426000000057575f069"
	if got := fmt.Sprintf("%x", appendBareTexts(nil, lines)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Whatever the scanner makes of a text, each pair is sound and an unchanged text keeps every line.
func TestAnyTextAligns(t *testing.T) {
	pieces := strings.Split("(|)|{|}|\n|\n|\n| |a|f|=|,|\"|'|\"\"\"|\\|/*|*/|//|#|>|return|{\" \"}", "|")
	random := rand.New(rand.NewPCG(7, 8))
	text := func() []Line {
		var text []byte
		for range random.IntN(40) {
			text = append(text, pieces[random.IntN(len(pieces))]...)
		}
		return Split(text)
	}
	for round := range 5000 {
		old, new := text(), text()
		a := align(old, new)
		if slices.ContainsFunc(a.source, func(o int32) bool { return o != none && !a.kept[o] }) {
			t.Fatalf("round %d: a line continues one that is gone", round)
		}
		if added := Added(old, old); len(added) > 0 {
			t.Fatalf("round %d: %d lines of an unchanged text are new", round, len(added))
		}
	}
}

// codemodFile returns a file of 60 lines, in which the given number call another function.
func codemodFile(changed int) []byte {
	var text []byte
	for n := range 60 {
		name := "compute"
		if n >= 5 && n < 5+changed {
			name = "derive"
		}
		text = fmt.Appendf(text, "\tvalue1234x%d := %s(%d)\n", n, name, n)
	}
	return text
}

func BenchmarkSplit(b *testing.B) {
	text := codemodFile(0)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Split(text)
	}
}

func BenchmarkMatchPrevious(b *testing.B) {
	for _, changed := range []int{1, 50} {
		b.Run(fmt.Sprint(changed, " changed"), func(b *testing.B) {
			old, new := Split(codemodFile(0)), Split(codemodFile(changed))
			for b.Loop() {
				NewDraft("f", new).MatchPrevious(old)
			}
		})
	}
}

// BenchmarkCodemod follows a change of one line in each file, and seeks the new lines among the removed ones.
func BenchmarkCodemod(b *testing.B) {
	for _, files := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			before, after := codemodFile(0), codemodFile(1)
			for b.Loop() {
				var drafts []*Draft
				var removed []*Run
				for range files {
					d := NewDraft("f", Split(after))
					drafts = append(drafts, d)
					removed = append(removed, d.MatchPrevious(Split(before))...)
				}
				pool := NewPool(removed)
				for _, d := range drafts {
					pool.MatchMovedLines(d)
				}
			}
		})
	}
}

func BenchmarkWrappingAmongChanges(b *testing.B) {
	for _, items := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			old := Split([]byte(strings.Repeat("x = a + b\nold()\n", items)))
			new := Split([]byte(strings.Repeat("x = (\n  a + b\n)\nchanged()\n", items)))
			for b.Loop() {
				align(old, new)
			}
		})
	}
}
