package main

import (
	"slices"
	"strconv"
	"strings"
)

// A changedFile is one file of a commit.
type changedFile struct {
	additions   int
	before, now source
}

// verifyTrailer checks the oracle's invariant on HEAD.
func verifyTrailer(d *day) {
	files := filesChangedInHead(d)
	want, got := strconv.Itoa(rightCount(files)), d.trailer("HEAD")
	addsLineTouchedByFault := slices.ContainsFunc(files, func(file changedFile) bool {
		return slices.ContainsFunc(file.now.namesBeyond(file.before), func(name string) bool { return d.touchedByFault[name] })
	})
	if got != want && (got != "" || !addsLineTouchedByFault) {
		d.fail("the trailer is %q, want %s:\n%s", got, want, d.git("show", "-M"))
	}
}

// filesChangedInHead returns what HEAD changes in its first parent. For a merge, what the second has was there before too.
func filesChangedInHead(d *day) (files []changedFile) {
	parents, entries, _ := strings.Cut(d.git("show", "--format=%P", "--first-parent", "-m", "--numstat", "-M"), "\n")
	for entry := range strings.Lines(strings.TrimSpace(entries)) {
		words := strings.Fields(entry) // They are the additions, the deletions, and the path or `old => new`.
		additions, err := strconv.Atoi(words[0])
		d.check(err)
		file := changedFile{additions: additions, now: d.committed("HEAD", words[len(words)-1])}
		for parent := range strings.FieldsSeq(parents) {
			inParent := d.committed(parent, words[2])
			file.before.functions = append(file.before.functions, inParent.functions...)
			file.before.shortLines = append(file.before.shortLines, inParent.shortLines...)
		}
		files = append(files, file)
	}
	return files
}

// rightCount returns the agent's lines that have come to a file without leaving another. Each counts once,
// and a file has no more of them than its additions.
func rightCount(files []changedFile) (total int) {
	spent := map[string]bool{}
	for _, file := range files {
		for _, name := range file.before.namesBeyond(file.now) {
			spent[name] = true
		}
	}
	for _, file := range files {
		lines, count := file.now.linesByName(), 0
		for _, name := range file.now.namesBeyond(file.before) {
			if authorOf(name) == agent && !spent[name] {
				count += lines[name]
				spent[name] = true
			}
		}
		total += min(count, file.additions)
	}
	return total
}
