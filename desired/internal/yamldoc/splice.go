package yamldoc

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// The methods in this file propose splices for the forms in which people write YAML. They need not
// be right for every form, because Draft.apply checks the outcome.

// insert returns a splice that adds text with the file's own line ending.
func (d *Document) insert(at int, added string) splice {
	if strings.HasSuffix(d.lines[0], "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return splice{at, at, added}
}

// insertAfterBracket adds text at the start of a list or a map that is written in brackets or braces.
func (d *Document) insertAfterBracket(node *yaml.Node, added string) splice {
	return d.insert(min(d.contentOffset(node)+1, len(d.text)), added)
}

// setValue replaces the scalar or alias of a top-level key, or adds the key.
func (d *Document) setValue(key, replacement string) []splice {
	name, value := d.entry(key)
	switch {
	case name == nil:
		return d.addEntry(key + ": " + replacement)
	case IsNull(value) && value.Value == "":
		afterColon := min(d.text.nextOf(d.endOffset(name), ":")+1, len(d.text))
		return []splice{d.insert(afterColon, " "+replacement)}
	}
	return []splice{{d.offset(value), d.endOffset(value), replacement}}
}

// addEntry adds a top-level entry. It comes last in a block, and first between braces.
func (d *Document) addEntry(entry string) []splice {
	if d.Root != nil && isFlow(d.Root) {
		if len(d.Root.Content) > 0 {
			entry += ", "
		}
		return []splice{d.insertAfterBracket(d.Root, entry)}
	}
	at, firstLine := len(d.text), 0
	if d.Root != nil {
		firstKey := d.Root.Content[0]
		indent := strings.Repeat(" ", firstKey.Column-1)
		entry = indent + strings.ReplaceAll(entry, "\n", "\n"+indent)
		firstLine = firstKey.Line
	}
	for i := firstLine; i < len(d.lines); i++ {
		endsDocument := strings.HasPrefix(d.lines[i], "...") || (d.Root != nil && strings.HasPrefix(d.lines[i], "---"))
		if endsDocument {
			at = d.lineStarts[i]
			break
		}
	}
	if at != d.text.lineStart(at) {
		entry = "\n" + entry
	}
	return []splice{d.insert(at, entry+"\n")}
}

// appendItems adds items to a list, in the layout of its last item.
func (d *Document) appendItems(list *yaml.Node, items []string) []splice {
	if len(list.Content) == 0 {
		return []splice{d.insertAfterBracket(list, joinScalars(items, ", "))}
	}
	last := list.Content[len(list.Content)-1]
	start, end := d.offset(last), d.endOffset(last)
	lineEnd := d.text.lineEnd(end)
	itemPrefix := "\n" + d.text.lineBefore(start)
	if !isFlow(list) {
		if strings.TrimSpace(itemPrefix) != "-" {
			itemPrefix = "\n" + d.text.lineBefore(d.contentOffset(list)) + "- "
		}
		return []splice{d.insert(lineEnd, itemPrefix+joinScalars(items, itemPrefix))}
	}
	restOfLine, _, _ := strings.Cut(d.text.between(end, lineEnd), "#")
	sharesItsLine := strings.TrimSpace(itemPrefix) != "" || strings.Trim(restOfLine, ", \t") != ""
	if sharesItsLine {
		return []splice{d.insert(end, ", "+joinScalars(items, ", "))}
	}
	// Each item has its own line, and perhaps a comment that must stay beside it.
	lines := itemPrefix + joinScalars(items, ","+itemPrefix)
	if d.text.hasAt(d.text.nextToken(end), ",") {
		return []splice{d.insert(lineEnd, lines+",")}
	}
	return []splice{d.insert(end, ","), d.insert(lineEnd, lines)}
}

// removeItems leaves a removed item's comment in place, since it may speak of more than the item.
func (d *Document) removeItems(list *yaml.Node, shouldRemove func(i int) bool) []splice {
	var splices []splice
	lastKeptComma := -1
	for i, item := range list.Content {
		start, end := d.offset(item), d.endOffset(item)
		comma := d.text.nextToken(end)
		hasComma := isFlow(list) && d.text.hasAt(comma, ",")
		if !shouldRemove(i) {
			if hasComma {
				lastKeptComma = comma
			}
			continue
		}
		switch {
		case !isFlow(list):
			start = d.text.afterBlanks(d.text.lineStart(start)) // The dash goes too.
		case !hasComma && lastKeptComma >= 0:
			splices = append(splices, d.text.cut(lastKeptComma, lastKeptComma+1, false))
		case hasComma && comma == d.text.afterBlanks(end):
			end = comma + 1
		case hasComma:
			splices = append(splices, d.text.cut(comma, comma+1, false))
		}
		firstOnLine := strings.TrimSpace(d.text.lineBefore(start)) == ""
		splices = append(splices, d.text.cut(start, end, firstOnLine))
	}
	return splices
}
