package desired

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// splice replaces text[start:end]. The functions here propose splices for the forms in which
// people write YAML; a draft checks the outcome.
type splice struct {
	start, end int
	text       string
}

// spliced lets splices overlap, as two removals on one line may.
func spliced(text string, splices []splice) string {
	slices.SortStableFunc(splices, func(a, b splice) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, s := range splices {
		out.WriteString(text[done:max(done, s.start)])
		out.WriteString(s.text)
		done = max(done, s.end)
	}
	return out.String() + text[done:]
}

func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

// entry returns a top-level key and its value, or nils.
func (d *document) entry(key string) (name, value *yaml.Node) {
	for i := 0; d.root != nil && i+1 < len(d.root.Content); i += 2 {
		if d.root.Content[i].Value == key {
			return d.root.Content[i], d.root.Content[i+1]
		}
	}
	return nil, nil
}

// insert writes text with the file's own line ending.
func (d *document) insert(at int, text string) splice {
	if strings.HasSuffix(d.lines[0], "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return splice{at, at, text}
}

func (d *document) lineStart(at int) int { return strings.LastIndexAny(d.text[:at], "\r\n") + 1 }

func (d *document) lineEnd(at int) int { return d.until(at, "\r\n") }

// until returns the offset of the next of these characters, or of the end.
func (d *document) until(at int, characters string) int {
	if i := strings.IndexAny(d.text[at:], characters); i >= 0 {
		return at + i
	}
	return len(d.text)
}

func (d *document) afterBlanks(at int) int {
	return len(d.text) - len(strings.TrimLeft(d.text[at:], " \t"))
}

// nextToken skips white space and comments.
func (d *document) nextToken(at int) int {
	for {
		at = len(d.text) - len(strings.TrimLeft(d.text[at:], " \t\r\n"))
		if !d.holds(at, "#") {
			return at
		}
		at = d.lineEnd(at)
	}
}

func (d *document) holds(at int, text string) bool { return strings.HasPrefix(d.text[at:], text) }

// content returns where a node starts, past its anchor and tag.
func (d *document) content(node *yaml.Node) int {
	at := d.offset(node)
	for d.holds(at, "&") || d.holds(at, "!") {
		at = d.nextToken(d.until(at, " \t\r\n"))
	}
	return at
}

// end returns where a scalar or an alias ends.
func (d *document) end(node *yaml.Node) int {
	at := d.content(node)
	if node.Kind == yaml.AliasNode {
		at++
	} else if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && at < len(d.text) {
		mark := d.text[at : at+1]
		for at++; at < len(d.text); at++ {
			if mark == `"` && d.holds(at, `\`) || mark == "'" && d.holds(at, "''") {
				at++
			} else if d.holds(at, mark) {
				return at + 1
			}
		}
	}
	if at < len(d.text) && d.holds(at, node.Value) {
		return at + len(node.Value)
	}
	return d.lineEnd(min(at, len(d.text)))
}

// setValue replaces a scalar or an alias, or adds the key.
func (d *document) setValue(key, text string) []splice {
	name, value := d.entry(key)
	switch {
	case name == nil:
		return d.addEntry(key + ": " + text)
	case isNull(value) && value.Value == "":
		colon := min(d.until(d.end(name), ":")+1, len(d.text))
		return []splice{d.insert(colon, " "+text)}
	}
	return []splice{{d.offset(value), d.end(value), text}}
}

// addEntry adds a top-level entry: last in a block, first between braces.
func (d *document) addEntry(entry string) []splice {
	if d.root != nil && isFlow(d.root) {
		if len(d.root.Content) > 0 {
			entry += ", "
		}
		return []splice{d.insert(min(d.content(d.root)+1, len(d.text)), entry)}
	}
	at, firstLine := len(d.text), 0
	if d.root != nil {
		first := d.root.Content[0]
		indent := strings.Repeat(" ", first.Column-1)
		entry, firstLine = indent+strings.ReplaceAll(entry, "\n", "\n"+indent), first.Line
	}
	for i := firstLine; i < len(d.lines); i++ {
		if strings.HasPrefix(d.lines[i], "...") || d.root != nil && strings.HasPrefix(d.lines[i], "---") {
			at = d.starts[i]
			break
		}
	}
	if at != d.lineStart(at) {
		entry = "\n" + entry
	}
	return []splice{d.insert(at, entry+"\n")}
}

func (d *document) appendItems(list *yaml.Node, added []string) []splice {
	if len(list.Content) == 0 {
		return []splice{d.insert(min(d.content(list)+1, len(d.text)), strings.Join(added, ", "))}
	}
	last := list.Content[len(list.Content)-1]
	start, end := d.offset(last), d.end(last)
	lead := "\n" + d.text[d.lineStart(start):start]
	if !isFlow(list) {
		if strings.TrimSpace(lead) != "-" {
			dash := d.content(list)
			lead = "\n" + d.text[d.lineStart(dash):dash] + "- "
		}
		return []splice{d.insert(d.lineEnd(end), lead+strings.Join(added, lead))}
	}
	rest, _, _ := strings.Cut(d.text[end:d.lineEnd(end)], "#")
	if strings.TrimSpace(lead) != "" || strings.Trim(rest, ", \t") != "" {
		return []splice{d.insert(end, ", "+strings.Join(added, ", "))}
	}
	// Each item has its own line, and perhaps a comment that must stay beside it.
	lines := lead + strings.Join(added, ","+lead)
	if d.holds(d.nextToken(end), ",") {
		return []splice{d.insert(d.lineEnd(end), lines+",")}
	}
	return []splice{d.insert(end, ","), d.insert(d.lineEnd(end), lines)}
}

// removeItems leaves an item's comment behind: it may speak of more than the item.
func (d *document) removeItems(list *yaml.Node, remove func(i int) bool) []splice {
	var splices []splice
	lastComma := -1 // after the last item that stays
	for i, item := range list.Content {
		start, end := d.offset(item), d.end(item)
		comma := d.nextToken(end)
		hasComma := isFlow(list) && d.holds(comma, ",")
		switch {
		case !remove(i):
			if hasComma {
				lastComma = comma
			}
			continue
		case !isFlow(list):
			start = d.afterBlanks(d.lineStart(start)) // from the dash
		case !hasComma && lastComma >= 0:
			splices = append(splices, d.cut(lastComma, lastComma+1, false))
		case hasComma && comma == d.afterBlanks(end):
			end = comma + 1
		case hasComma:
			splices = append(splices, d.cut(comma, comma+1, false))
		}
		splices = append(splices, d.cut(start, end, strings.TrimSpace(d.text[d.lineStart(start):start]) == ""))
	}
	return splices
}

// cut removes text and the blanks after it. If it leads its line and nothing follows, the line goes.
func (d *document) cut(start, end int, leads bool) splice {
	next := d.afterBlanks(end)
	switch {
	case leads && next == d.lineEnd(next):
		return splice{len(strings.TrimSuffix(strings.TrimSuffix(d.text[:d.lineStart(start)], "\n"), "\r")), next, ""}
	case !leads && d.holds(next, "#"):
		return splice{start, end, ""}
	}
	return splice{start, next, ""}
}
