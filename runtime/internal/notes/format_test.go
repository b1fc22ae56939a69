package notes

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/x7-code-line/x7/runtime/internal/linedb"
)

const footer = "---\n" + `{"schema_version": "authorship/3.0.0", "prompts": {}}`

func file(path string, spans ...linedb.Span) linedb.FileRecord {
	return linedb.FileRecord{Path: []byte(path), Spans: spans}
}

func TestNoteSurvivesReading(t *testing.T) {
	const conversation = "98340e2f-af11-45f9-830e-793aa4450f62"
	record := linedb.Record{
		Lines:   9,
		Authors: []linedb.Author{{Editor: "continue-cli", Model: "one", Conversation: conversation}, {Editor: "continue-cli", Model: "two", Conversation: conversation}, {}},
		Files: []linedb.FileRecord{
			file("a.txt", linedb.Span{Line: 1, Length: 4}, linedb.Span{Line: 5, Length: 1, Author: 1}, linedb.Span{Line: 9, Length: 1}),
			file("  b c ", linedb.Span{Line: 2, Length: 1, Author: 2}), file("---", linedb.Span{Line: 1, Length: 1}), file(`"q"`, linedb.Span{Line: 1, Length: 1}),
		},
	}
	text := Note{Commit: "abc", Record: record}.format()
	if !strings.HasPrefix(text, "a.txt\n  s_7aead75cc71edb::t_") || !strings.Contains(text, " 1-4,9\n") {
		t.Errorf("the note is\n%s", text)
	}
	record.Authors[1].Conversation += "/two"
	for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
		got, err := Parse(saved)
		if diff := cmp.Diff(record, got, cmp.AllowUnexported(record)); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
	if !writtenByX7(text) || !writtenByX7(text+"\n"+text) || writtenByX7(text+"\nmine\n") || writtenByX7("a.txt\n"+footer) {
		t.Error("a note is x7's only if all of it is")
	}
}

func TestUnwritableNamesAreLeftOut(t *testing.T) {
	for _, path := range []string{"a\nb", "\xff"} {
		if text := (Note{Record: linedb.Record{Authors: []linedb.Author{{}}, Files: []linedb.FileRecord{file(path, linedb.Span{Line: 1, Length: 1})}}}).format(); text != "" {
			t.Errorf("%q gives\n%s", path, text)
		}
	}
}

func TestMalformedNotes(t *testing.T) {
	for _, text := range []string{
		"", "prose", "a\n  abcdef0 1\n", "a\n  abcdef0 1\n---\n{", "---\n" + `{"schema_version": "authorship/4.0.0"}`,
		"  abcdef0 1\n" + footer, "a\n  nokey 1\n" + footer, "a\n  abcdef0\n" + footer,
		"a\n  abcdef0 0\n" + footer, "a\n  abcdef0 5-2\n" + footer, "a\n  abcdef0 1-99999999999\n" + footer,
	} {
		if record, err := Parse(text); err == nil {
			t.Errorf("%q is read as %+v", text, record)
		}
	}
}

func TestHugeRangeIsOneSpan(t *testing.T) {
	record, err := Parse("a\n  abcdef0 1-2000000000\n" + footer)
	if err != nil || record.Lines != 2_000_000_000 || len(record.Spans("a")) != 1 {
		t.Errorf("got %+v, %v", record, err)
	}
}

func TestLastSpanWins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	paint := func(spans []linedb.Span) (lines [40]int) {
		for _, span := range spans {
			for n := range span.Length {
				lines[span.Line+n] = span.Author - human
			}
		}
		return lines
	}
	for range 2000 {
		spans := make([]linedb.Span, random.IntN(8))
		for i := range spans {
			spans[i] = linedb.Span{Line: 1 + random.IntN(25), Length: 1 + random.IntN(12), Author: human + random.IntN(3)}
		}
		flat, end := flatten(spans), 0
		for _, span := range flat {
			if span.Line < end || span.Author == human {
				t.Fatalf("%v gives %v", spans, flat)
			}
			end = span.Line + span.Length
		}
		if paint(flat) != paint(spans) {
			t.Fatalf("%v gives %v", spans, flat)
		}
	}
}

func TestARecordInDoubtGetsNoNote(t *testing.T) {
	var record linedb.Record
	record.Add("a.txt", 1, linedb.Author{Editor: "claude"})
	record.Add("a.txt", 2, linedb.Author{Doubt: "a hook was cut off"})
	if text := (Note{Record: record}).format(); text != "" {
		t.Errorf("the note is\n%s", text)
	}
}
