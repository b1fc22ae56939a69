package reconcile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/schemas"
)

type stateDocument interface {
	schemas.Install | schemas.Projects | schemas.HookState | schemas.BaseList
}

// stateFile is one of x7's own JSON files, as it was found.
type stateFile[T stateDocument] struct {
	path    string
	found   entry.Entry
	doc     T
	current bool // false if it is absent, damaged, or the npm package's; doc is then empty
}

func readStateFile[T stateDocument](path string) (file stateFile[T], err error) {
	file.path = path
	if file.found, err = disk.Read(path); err != nil {
		return file, err
	}
	data := bytes.TrimPrefix(file.found.Data, []byte("\uFEFF"))
	var header struct {
		FormatVersion int `json:"format_version"`
	}
	var doc T
	if json.Unmarshal(data, &header) == nil && header.FormatVersion > schemas.FormatVersion {
		return file, fmt.Errorf("%s has format %d, from a newer x7: upgrade x7", path, header.FormatVersion)
	}
	if header.FormatVersion > 0 && json.Unmarshal(data, &doc) == nil {
		file.doc, file.current = doc, true
	}
	return file, nil
}

// replacement returns the step that makes the file say doc, or none if it does already.
func (f stateFile[T]) replacement(doc T, why string) ([]journal.Step, error) {
	want, err := json.MarshalIndent(doc, "", "  ")
	if err != nil {
		return nil, err
	}
	want = append(want, '\n')
	if bytes.Equal(want, f.found.Data) {
		return nil, nil
	}
	if have, err := json.MarshalIndent(f.doc, "", "  "); err != nil || f.current && bytes.Equal(append(have, '\n'), want) {
		return nil, err
	}
	return []journal.Step{rewrite(f.path, f.found, want, why)}, nil
}

func (f stateFile[T]) removal(why string) []journal.Step {
	if f.found.Kind == entry.Absent {
		return nil
	}
	return []journal.Step{rewrite(f.path, f.found, nil, why)}
}

// stateFiles are the files of a state folder that apply writes and the runtime reads.
type stateFiles struct {
	install   stateFile[schemas.Install]
	projects  stateFile[schemas.Projects]
	hookState stateFile[schemas.HookState]
}

func readStateFiles(dir string) (files stateFiles, err error) {
	if files.install, err = readStateFile[schemas.Install](filepath.Join(dir, schemas.InstallFile)); err != nil {
		return files, err
	}
	if files.projects, err = readStateFile[schemas.Projects](filepath.Join(dir, schemas.ProjectsFile)); err != nil {
		return files, err
	}
	files.hookState, err = readStateFile[schemas.HookState](filepath.Join(dir, schemas.HookStateFile))
	return files, err
}

const (
	whyInstall   = "marks the folder as a base"
	whyProjects  = "the repositories that are counted"
	whyHookState = "the settings that hooks read"
	ignoreFile   = ".gitignore"
)

func (f stateFiles) removal() []journal.Step {
	return slices.Concat(f.hookState.removal(whyHookState), f.projects.removal(whyProjects), f.install.removal(whyInstall))
}

// planStateFolder writes install.json last, since hooks take the folder for a base once it is there.
func (p *planner) planStateFolder(files stateFiles) error {
	ignorePath := filepath.Join(p.stateDir, ignoreFile)
	if !disk.Exists(ignorePath) {
		p.add(rewrite(ignorePath, entry.Entry{}, []byte("*\n"), "keeps the state folder out of git"))
	}
	projects := schemas.Projects{FormatVersion: schemas.FormatVersion, Projects: []schemas.Project{}}
	if p.Only == OnlyRepos {
		for _, project := range files.projects.doc.Projects {
			if !slices.ContainsFunc(p.State.Repos, func(r schemas.Repository) bool { return r.CommonDir == project.GitDir }) {
				projects.Projects = append(projects.Projects, project)
			}
		}
	}
	for _, repo := range p.State.Repos {
		projects.Projects = append(projects.Projects, schemas.Project{Path: repo.Root, GitDir: repo.CommonDir})
	}
	steps, err := files.projects.replacement(projects, whyProjects)
	if p.add(steps...); err != nil {
		return err
	}
	if p.Only != OnlyRepos || !files.hookState.current {
		steps, err := files.hookState.replacement(p.hookState(), whyHookState)
		if p.add(steps...); err != nil {
			return err
		}
	}
	install := files.install
	outdated := !install.current || install.doc.Config != p.State.File || p.Reinstall
	if install.found.Kind != entry.Absent && (!outdated || p.Only == OnlyRepos) {
		return nil
	}
	doc := schemas.Install{
		FormatVersion: schemas.FormatVersion, Config: p.State.File,
		InstalledAt: time.Now().UTC().Format("2006-01-02T15:04:05.000Z07:00"),
	}
	if binary := p.executable(); binary != "" {
		doc.ModuleRoot = filepath.Dir(binary)
	}
	steps, err = install.replacement(doc, whyInstall)
	p.add(steps...)
	return err
}

func (p *planner) hookState() schemas.HookState {
	return schemas.HookState{
		FormatVersion: schemas.FormatVersion, GitHooksEnabled: p.State.Enabled, Notes: p.State.Notes,
		Ignore: append([]string{}, p.State.Ignore...),
	}
}

// planSwitch changes whether commits get a trailer, and no other setting.
func (p *planner) planSwitch() error {
	files, err := readStateFiles(p.stateDir)
	if err != nil || files.install.found.Kind == entry.Absent {
		p.stateless = true
		return err
	}
	doc := p.hookState()
	if files.hookState.current {
		doc = files.hookState.doc
		doc.GitHooksEnabled = p.State.Enabled
	}
	steps, err := files.hookState.replacement(doc, whyHookState)
	p.add(steps...)
	return err
}

// planPurge lists what is in the state folder beyond the files that have steps of their own. Those
// bypass the journal, which is one of them.
func (p *planner) planPurge() error {
	for _, dir := range p.stateFolders() {
		files, err := os.ReadDir(dir)
		if err != nil && !disk.Missing(err) {
			return err
		}
		for _, file := range files {
			path := filepath.Join(dir, file.Name())
			if !slices.ContainsFunc(p.steps, func(s journal.Step) bool { return s.Path == path }) {
				p.purged = append(p.purged, path)
			}
		}
	}
	return nil
}
