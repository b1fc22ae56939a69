// Package notes reads and writes Git AI's notes, authorship/3.0.0, and shares them with a remote.
//
// It writes only to refs/notes/ai, and never changes a note that x7 did not write.
package notes

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/x7-code-line/x7/runtime/internal/linedb"
)

const (
	schemaVersion = "authorship/3.0.0"
	divider       = "---"
	// unnamed stands in a field that the format requires.
	unnamed = "unknown"
	// human is the author of a span that takes lines away from an earlier one.
	human = -1
)

type metadata struct {
	SchemaVersion string `json:"schema_version"`
	// X7 marks x7's notes. Git AI ignores it, and drops it from a note that it writes again.
	X7       int                `json:"x7_format_version"`
	Commit   string             `json:"base_commit_sha"`
	Prompts  map[string]session `json:"prompts"`
	Sessions map[string]session `json:"sessions"`

	Recovered *Recovery `json:"x7_recovered,omitempty"`
}

type session struct {
	Agent agent `json:"agent_id"`
}

type agent struct {
	Tool  string `json:"tool"`
	ID    string `json:"id"`
	Model string `json:"model"`
}

// splitNote returns the lines above the divider, and the metadata below it.
func splitNote(text string) (lines []string, meta metadata, err error) {
	for rest := strings.TrimPrefix(text, "\uFEFF"); rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		line = strings.TrimRight(line, " \r")
		if line == divider {
			err = json.Unmarshal([]byte(rest), &meta)
			if err == nil && !strings.HasPrefix(meta.SchemaVersion, "authorship/3.") {
				err = fmt.Errorf("its schema_version is not %s", schemaVersion)
			}
			return lines, meta, err
		}
		if line != "" {
			lines = append(lines, line)
		}
	}
	return nil, meta, errors.New("it has no --- line")
}

// writtenByX7 reports whether x7 wrote all of a note. With notes.rewriteRef, git joins several into one.
func writtenByX7(text string) bool {
	for part := range strings.SplitAfterSeq(text, "\n}\n") {
		if _, meta, err := splitNote(part); part != "" && (err != nil || meta.X7 != 1) {
			return false
		}
	}
	return text != ""
}

// Parse returns the agents' lines in a note. Its work does not depend on the size of a range.
func Parse(text string) (record linedb.Record, err error) {
	lines, meta, err := splitNote(text)
	if err != nil {
		return record, err
	}
	files, authors, file := map[string]int{}, map[linedb.Author]int{}, -1
	for _, line := range lines {
		entry, indented := strings.CutPrefix(line, "  ")
		if !indented {
			if len(line) > 1 && line[0] == '"' && line[len(line)-1] == '"' {
				line = line[1 : len(line)-1]
			}
			if _, known := files[line]; !known {
				files[line] = len(record.Files)
				record.Files = append(record.Files, linedb.FileRecord{Path: []byte(line)})
			}
			file = files[line]
			continue
		}
		key, ranges, _ := strings.Cut(entry, " ")
		index := human
		author, known := meta.author(key)
		if file < 0 || !known {
			return linedb.Record{}, errors.New("an entry has no file or no key")
		}
		if author != nil {
			if _, listed := authors[*author]; !listed {
				authors[*author] = len(record.Authors)
				record.Authors = append(record.Authors, *author)
			}
			index = authors[*author]
		}
		record.Files[file].Spans, err = appendRanges(record.Files[file].Spans, ranges, index)
		if err != nil {
			return linedb.Record{}, err
		}
	}
	for i := range record.Files {
		record.Files[i].Spans = flatten(record.Files[i].Spans)
		for _, span := range record.Files[i].Spans {
			record.Lines += span.Length
		}
	}
	return record, nil
}

// author returns nil for a human's key. An agent's record may be in the note of another commit.
func (m metadata) author(key string) (author *linedb.Author, known bool) {
	if strings.HasPrefix(key, "h_") {
		return nil, true
	}
	found, known := m.Prompts[key]
	if name, _, _ := strings.Cut(key, "::"); strings.HasPrefix(name, "s_") {
		found, known = m.Sessions[name], true
	}
	isOlderKey := (len(key) == 7 || len(key) == 16) && strings.Trim(key, "0123456789abcdef") == ""
	known = known || isOlderKey
	named := func(name string) string {
		if name == unnamed {
			return ""
		}
		return name
	}
	return &linedb.Author{Editor: named(found.Agent.Tool), Model: named(found.Agent.Model), Conversation: found.Agent.ID}, known
}

func appendRanges(spans []linedb.Span, ranges string, author int) ([]linedb.Span, error) {
	for part := range strings.SplitSeq(ranges, ",") {
		start, end, isRange := strings.Cut(strings.TrimSpace(part), "-")
		if !isRange {
			end = start
		}
		first, badFirst := strconv.ParseUint(start, 10, 32)
		last, badLast := strconv.ParseUint(end, 10, 32)
		if badFirst != nil || badLast != nil || first == 0 || last < first {
			return nil, errors.New("an entry has no range of lines")
		}
		spans = append(spans, linedb.Span{Line: int(first), Length: int(last - first + 1), Author: author})
	}
	return spans, nil
}

// flatten returns the agents' spans in order and apart. Where spans overlap, the last one wins.
func flatten(spans []linedb.Span) (flat []linedb.Span) {
	var edges []int
	for _, span := range spans {
		edges = append(edges, span.Line, span.Line+span.Length)
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	// Each stretch between two edges gets its author once. skip leads past the stretches that have one.
	authors, skip := slices.Repeat([]int{human}, len(edges)), make([]int, len(edges))
	for _, span := range slices.Backward(spans) {
		i, _ := slices.BinarySearch(edges, span.Line)
		end, _ := slices.BinarySearch(edges, span.Line+span.Length)
		for i < end {
			next := skip[i]
			if next == 0 {
				authors[i], next = span.Author, i+1
			}
			skip[i], i = max(next, end), next
		}
	}
	for i, author := range authors {
		switch {
		case author == human:
		case i > 0 && authors[i-1] == author:
			flat[len(flat)-1].Length += edges[i+1] - edges[i]
		default:
			flat = append(flat, linedb.Span{Line: edges[i], Length: edges[i+1] - edges[i], Author: author})
		}
	}
	return flat
}

// format returns the note's text, or "" if there is nothing to say.
func (n Note) format() string {
	commit, record := n.Commit, n.Record
	if record.Doubt != "" {
		return "" // A reader would take the lines that are left out for a human's.
	}
	meta := metadata{SchemaVersion: schemaVersion, X7: 1, Commit: commit, Prompts: map[string]session{}, Sessions: map[string]session{}}
	meta.Recovered = n.Recovery
	var text strings.Builder
	for _, file := range record.Files {
		path := string(file.Path)
		// Readers take a note by lines, and as UTF-8.
		if strings.ContainsAny(path, "\n\uFFFD") {
			continue
		}
		if path == divider || path[0] == '"' || strings.ContainsFunc(path, unicode.IsSpace) {
			path = `"` + path + `"`
		}
		text.WriteString(path + "\n")
		ranges := make([][]string, len(record.Authors))
		for _, span := range file.Spans {
			lines := strconv.Itoa(span.Line)
			if span.Length > 1 {
				lines += "-" + strconv.Itoa(span.Line+span.Length-1)
			}
			ranges[span.Author] = append(ranges[span.Author], lines)
		}
		for i, author := range record.Authors {
			if len(ranges[i]) > 0 {
				name := meta.addSession(author)
				fmt.Fprintf(&text, "  %s::t_%s %s\n", name, shortHash(name+commit), strings.Join(ranges[i], ","))
			}
		}
	}
	if text.Len() == 0 && n.Recovery == nil {
		return ""
	}
	data, _ := json.MarshalIndent(meta, "", "  ") // It holds only plain values, so this cannot fail.
	return text.String() + divider + "\n" + string(data) + "\n"
}

// addSession returns the name of an author's session. One has a single model, so a second model starts another.
func (m metadata) addSession(author linedb.Author) string {
	id := agent{Tool: cmp.Or(author.Editor, unnamed), ID: author.Conversation, Model: cmp.Or(author.Model, unnamed)}
	for {
		name := "s_" + shortHash(id.Tool+":"+id.ID)
		if taken, found := m.Sessions[name]; !found || taken.Agent == id {
			m.Sessions[name] = session{id}
			return name
		}
		id.ID += "/" + id.Model
	}
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:7])
}
