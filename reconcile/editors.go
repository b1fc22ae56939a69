package reconcile

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile"
	"github.com/x7-code-line/x7/schemas"
)

// target is one editor file: wanted, or known only from the records and to be cleared.
type target struct {
	name   string // where the editor looks
	path   string // the final target of name
	file   editorfile.File
	wanted bool
	record json.RawMessage
}

// editorFolders returns the folders that hold an editor's files, by its scope.
func editorFolders(m schemas.Machine, state *desired.State, editor desired.Editor) []string {
	contract := schemas.EditorNamed(editor.Name)
	switch editor.Scope {
	case desired.ScopeUser:
		dir := contract.UserDir(m)
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(m.Dir, dir)
		}
		return []string{dir}
	case desired.ScopeRepos:
		var dirs []string
		for _, repo := range state.Repos {
			dirs = append(dirs, filepath.Join(repo.Root, contract.Files.Dir))
		}
		return dirs
	}
	return []string{filepath.Join(state.Base, contract.Files.Dir)}
}

// declaredTargets lists the files of every configured editor, each once.
func (p *planner) declaredTargets() ([]target, error) {
	var named []target
	for _, editor := range p.State.Editors {
		files, warnings, err := editorfile.Render(p.Machine, p.State, editor)
		if err != nil {
			return nil, err
		}
		p.notes = append(p.notes, warnings...)
		for _, dir := range editorFolders(p.Machine, p.State, editor) {
			for _, file := range files {
				named = append(named, target{name: filepath.Join(dir, filepath.FromSlash(file.Name)), file: file, wanted: true})
			}
		}
	}
	err := eachOf(len(named), nil, func(i int) (err error) {
		if named[i].path, err = disk.Resolve(named[i].name); err != nil {
			return err
		}
		return p.confine(named[i].name, named[i].path)
	})
	if err != nil {
		return nil, err
	}
	var targets []target
	index := map[string]int{}
	for _, t := range named {
		if t.name != t.path {
			p.links[t.name] = t.path
		}
		i, seen := index[t.path]
		if !seen {
			index[t.path], targets = len(targets), append(targets, t)
		} else if first := targets[i]; first.file.Editor.Name != t.file.Editor.Name || !reflect.DeepEqual(first.file.Want, t.file.Want) {
			return nil, fmt.Errorf("%s and %s are one file, %s, and need different contents: give each a file of its own", first.name, t.name, t.path)
		}
	}
	return targets, nil
}

// targets joins the declared files with those in the records.
func (p *planner) targets() (targets []target, err error) {
	if !p.Destroy {
		if targets, err = p.declaredTargets(); err != nil {
			return nil, err
		}
	}
	index := map[string]int{}
	for i, t := range targets {
		index[t.path] = i
	}
	for _, recorded := range slices.Sorted(maps.Keys(p.records.Files)) {
		record, path := p.records.Files[recorded], recorded
		if _, declared := index[path]; !declared {
			// The record follows a file that has moved behind a link, into a dotfiles folder say.
			if path, err = disk.Resolve(recorded); err != nil {
				return nil, err
			}
			if _, hasItsOwn := p.records.Files[path]; path != recorded && (hasItsOwn || p.confine(recorded, path) != nil) {
				continue
			}
		}
		if i, declared := index[path]; declared {
			if targets[i].file.Editor.Name == record.Editor {
				targets[i].record = record.Record
			}
			continue
		}
		editor := schemas.EditorNamed(record.Editor)
		if editor == nil {
			return nil, fmt.Errorf("%s records hooks for %q, an editor that this x7 does not know: upgrade x7", p.store, record.Editor)
		}
		index[path] = len(targets)
		targets = append(targets, target{name: recorded, path: path, file: editorfile.File{Editor: editor}, record: record.Record})
	}
	if p.TrackedOnly {
		return p.trackedTargets(targets)
	}
	return targets, nil
}

// recordEditors notes what the base will own in the editors' files, and advises on them.
func (p *planner) recordEditors(targets []target, outcomes []outcome) {
	clear(p.next.Files)
	changed := map[string]bool{}
	for i, t := range targets {
		out, editor := outcomes[i], t.file.Editor.Name
		if len(out.steps) == 0 {
			p.unchanged[t.path] = out.sum
		}
		if t.wanted {
			p.next.Files[t.path] = fileRecord{Editor: editor, Record: out.record}
			changed[editor] = changed[editor] || len(out.steps) > 0
		}
	}
	if !p.Destroy && !p.TrackedOnly {
		p.advise(changed)
	}
}

// patch plans one file. It is called from many goroutines.
func (p *planner) patch(t target) (out outcome, err error) {
	found, err := disk.ReadAtMost(t.path, editorfile.MaxSize)
	if err != nil {
		return out, err
	}
	var record editorfile.Record
	if err := decodeStored(p.store, t.record, &record); err != nil {
		return out, err
	}
	var shared []editorfile.Record
	for _, other := range p.others {
		if theirs, ok := other.records.Files[t.path]; ok && theirs.Editor == t.file.Editor.Name {
			var record editorfile.Record
			if err := decodeStored(other.base, theirs.Record, &record); err != nil {
				return out, err
			}
			shared = append(shared, record)
		}
	}
	want, why := editorfile.Want{}, "no longer declared for "+t.file.Editor.Title
	if t.wanted {
		want, why = t.file.Want, "declared for "+t.file.Editor.Title
	}
	if t.wanted && t.record == nil && p.lost {
		record = p.reclaim(t, found, shared)
	}
	result, err := editorfile.Patch(t.file.Editor, t.path, found.Data, want, record, shared...)
	if err != nil {
		return out, err
	}
	out.warnings = result.Warnings
	if holds(found, result.Data) {
		out.sum = disk.Sum(found.Data)
	} else {
		if t.name != t.path {
			why += ", which reads it as " + t.name
		}
		out.steps = append(out.steps, rewrite(t.path, found, result.Data, why))
	}
	if !t.wanted {
		return out, nil
	}
	if err := p.checkPortable(t, &out); err != nil {
		return out, err
	}
	out.record, err = json.Marshal(result.Record)
	return out, err
}

// checkPortable keeps what works on one machine alone out of a file that others will check out.
func (p *planner) checkPortable(t target, out *outcome) error {
	changing := len(out.steps) > 0
	if len(t.file.LocalPath) == 0 && (len(t.file.OSSpecific) == 0 || !changing) {
		return nil
	}
	tracked, err := trackedFiles(p.Machine, []string{t.path})
	if err != nil || !tracked[t.path] {
		return err
	}
	if len(t.file.LocalPath) > 0 {
		problem := fmt.Errorf("git tracks %s, and this command names a path of this machine: %s\n"+
			"Use the launcher or a name on PATH, or put the hook where git does not track it (local: true, or scope: user)",
			t.path, t.file.LocalPath[0])
		if changing {
			return problem
		}
		out.warnings = append(out.warnings, problem.Error())
	}
	if changing && len(t.file.OSSpecific) > 0 {
		out.warnings = append(out.warnings, fmt.Sprintf("git tracks %s, and it gets commands written for %s, which may fail for "+
			"teammates on other systems: %s", t.path, p.Machine.OS, strings.Join(withoutRepeats(slices.Clone(t.file.OSSpecific)), "; ")))
	}
	return nil
}
