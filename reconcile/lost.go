package reconcile

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/schemas"
)

// guessRecords stands in for lost records, so that a destroy still takes out x7's own commands. It
// looks where the configuration says, or without one wherever an editor's file could be.
func (p *planner) guessRecords(projects schemas.Projects) {
	state := desired.State{Base: p.base}
	if p.State != nil {
		state = *p.State
		state.Repos = slices.Clone(state.Repos)
	} else {
		for _, editor := range schemas.Editors() {
			for _, scope := range []desired.Scope{desired.ScopeBase, desired.ScopeRepos, desired.ScopeUser} {
				state.Editors = append(state.Editors,
					desired.Editor{Name: editor.Name, Scope: scope}, desired.Editor{Name: editor.Name, Scope: scope, Local: true})
			}
		}
	}
	if p.vouched() {
		for _, project := range projects.Projects {
			state.Repos = append(state.Repos, schemas.Repository{Root: project.Path, CommonDir: project.GitDir})
		}
	}
	guess := p.records.clone()
	guess.Installed, guess.NeedsLauncher = true, true
	for _, repo := range state.Repos {
		if _, known := guess.Repos[repo.CommonDir]; !known {
			guess.Repos[repo.CommonDir] = repoRecord{Root: repo.Root}
		}
	}
	for _, editor := range state.Editors {
		for _, dir := range editorFolders(p.Machine, &state, editor) {
			path := schemas.RealPath(filepath.Join(dir, filepath.FromSlash(editorfile.HooksFile(editor))))
			found, _ := disk.ReadAtMost(path, editorfile.MaxSize) // x7 has not written a file that it cannot read
			if _, known := guess.Files[path]; !known && bytes.Contains(found.Data, []byte("x7")) && p.confine(path, path) == nil {
				guess.Files[path] = fileRecord{Editor: editor.Name}
			}
		}
	}
	p.records = guess
	p.warn("x7 has no record of what the base %s installed. It takes its own commands out of the files that it can find, "+
		"and leaves declared hooks and settings, which it cannot tell from yours.", p.base)
}

// reclaim stands in for a file's lost record, so that x7's own commands in it are not taken for
// someone else's. They are left as someone else's in a file that is committed or generated.
func (p *planner) reclaim(t target, found entry.Entry, shared []editorfile.Record) editorfile.Record {
	without, err := editorfile.Patch(t.file.Editor, t.path, found.Data, editorfile.Want{}, editorfile.Record{}, shared...)
	if err != nil || bytes.Equal(without.Data, found.Data) || found.Mode&0o222 == 0 {
		return editorfile.Record{}
	}
	if tracked, err := trackedFiles(p.Machine, []string{t.path}); err != nil || tracked[t.path] {
		return editorfile.Record{}
	}
	// Whatever fails here fails again, and is reported, when the file itself is patched.
	with, _ := editorfile.Patch(t.file.Editor, t.path, without.Data, t.file.Want, editorfile.Record{}, shared...)
	return with.Record
}

// followMovedRepos lets the records follow a repository that has been renamed, or moved to a place
// that the configuration lists.
func (p *planner) followMovedRepos() {
	var gone []repoRecord
	parents := map[string]bool{}
	for gitDir, record := range p.records.Repos {
		if record.Identity != "" && !disk.Exists(gitDir) {
			gone, parents[filepath.Dir(record.Root)] = append(gone, record), true
		}
	}
	if len(gone) == 0 {
		return
	}
	roots := map[string]string{} // by identity
	for parent := range parents {
		siblings, _ := os.ReadDir(parent) // it may have gone too
		for _, sibling := range siblings {
			if repo, ok := schemas.RepositoryAt(filepath.Join(parent, sibling.Name())); ok && repo.GitDir == repo.CommonDir {
				roots[identityOf(repo)] = repo.Root
			}
		}
	}
	if p.State != nil {
		for _, repo := range p.State.Repos {
			roots[identityOf(repo)] = repo.Root
		}
	}
	moves := map[string]string{}
	for _, record := range gone {
		if root := roots[record.Identity]; root != "" {
			moves[record.Root] = root
		}
	}
	p.records = p.records.placed(func(path string) (string, bool) {
		for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if root, moved := moves[dir]; moved {
				return root + path[len(dir):], true
			}
		}
		return path, true
	})
	next := p.records.clone()
	p.next.Files, p.next.Repos, p.next.Folders = next.Files, next.Repos, next.Folders
}

// identityOf returns what a repository keeps when it is renamed; "" if unknown. A new repository
// may get a deleted one's inode, but not the time at which git wrote its description.
func identityOf(repo schemas.Repository) string {
	info, err := os.Lstat(filepath.Join(repo.CommonDir, "description"))
	if err != nil {
		return ""
	}
	return fmt.Sprint(disk.Identity(repo.CommonDir), info.ModTime().UnixNano())
}
