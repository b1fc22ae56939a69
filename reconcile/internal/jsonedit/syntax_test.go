package jsonedit

import (
	"strings"
	"testing"
)

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestARefusalNamesTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"a\": {\n\n":                     "line 2: not valid JSON: the file ends before its last value is complete",
		"{\n  \"a\": \"b":                       "line 2: not valid JSON: the file ends before",
		"{\n  \"a\": tru":                       "line 2: not valid JSON: the file ends before",
		"{\n\"a\": 1\n\"b\": 2}":                `line 3: not valid JSON: unexpected '"' after object key:value pair (is a comma missing?)`,
		"{\n\"a\": \"C:\\Users\"}":              `line 2: not valid JSON: a string holds a line break, a tab or a bad escape (a backslash is written \\)`,
		"{\n\"a\": \"C:\\users\"}":              "line 2: not valid JSON: a string holds",
		"{\"a\": \"open,\n\"b\": \"Read(/*)\"}": "line 1: not valid JSON: a string holds a line break",
		"{\n“a”: 1}":                            "line 2: not valid JSON: unexpected '“' looking for beginning of object key string",
		"{\n\u00a0\"a\": 1}":                    `line 2: not valid JSON: unexpected '\u00a0'`,
		"{'a': 1}":                              `line 1: not valid JSON: unexpected '\'' looking for beginning of object key string`,
		"{\"a\": 1,,}":                          "line 1: not valid JSON: unexpected",
		"[,]":                                   "line 1: not valid JSON: unexpected ','",
		"{}\n{}":                                "line 2: not valid JSON: unexpected '{' after top-level value",
		"{\n/* a\n*/ /* b\n}":                   "line 3: not valid JSON: a comment is never closed",
		"{\n<<<<<<< HEAD\n}":                    "line 2: not valid JSON: a merge conflict is not resolved",
		"\xff\xfe{\x00}\x00":                    "the file is not in UTF-8",
		"\x00{\x00}":                            "the file is not in UTF-8",
		"\n" + nested(MaxDepth+1):               "line 2: values are nested deeper than the limit of 200 levels",
		strings.Repeat(" ", MaxSize+1):          "the file is larger than the limit of 4 MiB",
		"[" + strings.Repeat("0,", MaxValues):   "the file holds more than the limit of 500000 values",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q:\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestDialect(t *testing.T) {
	for text, want := range map[string]Dialect{
		`{"url": "http://a/*", "b": ",]"}`:    {},
		nested(MaxDepth):                      {},
		"\uFEFF{}":                            {BOM: true},
		"{\n\n// a\n/* b */}// c":             {CommentLine: 3},
		"{\"a\": [1\n, /* ] */\n],\n}":        {CommentLine: 2, TrailingCommaLine: 2},
		"{ // old Mac line ends\r\"a\": 1\r}": {CommentLine: 1},
	} {
		if d, err := Parse([]byte(text)); err != nil {
			t.Errorf("%.40q: %v", text, err)
		} else if d.Dialect != want {
			t.Errorf("%.40q: got %+v, want %+v", text, d.Dialect, want)
		}
	}
}
