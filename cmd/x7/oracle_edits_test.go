package main

import (
	"maps"
	"slices"
)

// A way is how a change gets into the files.
type way string

const (
	byHand     way = "by hand"
	byFileTool way = "by file tool"
	byScript   way = "by script"
)

// An edit is one change to the sources, before it is saved.
type edit struct {
	day     *day
	way     way
	author  author
	sources map[string]*source
}

func newEdit(d *day) *edit {
	e := &edit{day: d, way: pick(d, byHand, byFileTool, byScript), author: agent, sources: map[string]*source{}}
	if e.way == byHand {
		e.author = human
	}
	return e
}

// open returns the source of a file, which is saved with the edit.
func (e *edit) open(file string) *source {
	if e.sources[file] == nil {
		parsed := parseSource(e.day.read(file))
		e.sources[file] = &parsed
	}
	return e.sources[file]
}

func (e *edit) save(what string) {
	d := e.day
	d.steps++
	files := slices.Sorted(maps.Keys(e.sources))
	d.log(what, files, e.way)
	write := func(files ...string) {
		for _, file := range files {
			d.write(file, e.sources[file].String())
		}
	}
	switch e.way {
	case byHand:
		write(files...)
	case byScript:
		callAtRisk(d, d.shellCall("./refactor"), func() { write(files...) })
	case byFileTool:
		for _, file := range files {
			if text := e.sources[file].String(); text != d.read(file) {
				callAtRisk(d, d.writeCall(file, text), func() { write(file) })
			}
		}
	}
}

func editAtRandom(d *day) {
	e := newEdit(d)
	s := e.open(d.anyFile())
	what := pick(d, "add", "add", "add", "add a short line", "add a short line", "delete", "delete a short line", "move", "format", "rewrite")
	canSpareFunction := len(s.functions) > 2
	switch {
	case what == "add":
		insertAnywhere(d, &s.functions, d.newFunction(e.author))
	case what == "add a short line":
		insertAnywhere(d, &s.shortLines, d.newShortLine(e.author))
	case what == "delete" && canSpareFunction:
		removeAny(d, &s.functions)
	case what == "delete a short line" && len(s.shortLines) > 0:
		removeAny(d, &s.shortLines)
	case what == "move" && canSpareFunction:
		moved := removeAny(d, &s.functions)
		insertAnywhere(d, &e.open(d.anyFile()).functions, moved)
	case what == "format":
		s.wrapped = !s.wrapped
	case what == "rewrite" && !s.wrapped: // A wrapped call would get two authors.
		s.functions[d.random.IntN(len(s.functions))].argument = d.newName(e.author)
	default:
		return
	}
	e.save(what)
	if e.way == byHand && what != "add" && what != "add a short line" {
		// Unseen, a function that is written beside one that has changed or gone may as well be that one.
		d.takeCheckpoint()
	}
}

func insertAnywhere[Item any](d *day, items *[]Item, item Item) {
	*items = slices.Insert(*items, d.random.IntN(len(*items)+1), item)
}

func removeAny[Item any](d *day, items *[]Item) Item {
	i := d.random.IntN(len(*items))
	removed := (*items)[i]
	*items = slices.Delete(*items, i, i+1)
	return removed
}
