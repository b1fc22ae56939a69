package survey

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// Workspace is an editor that has started in a folder. It knows where that editor looks for its files.
type Workspace struct {
	Machine schemas.Machine
	Editor  *schemas.Editor
	Conduct *schemas.Conduct
	Repo    schemas.Repository // Repo is zero outside a repository.
	Project string             // Project is the folder that the editor takes for the project.

	// top is the highest folder whose files load. It is "" for an editor that reads one folder only.
	top string
}

func newWorkspace(m schemas.Machine, editor *schemas.Editor) *Workspace {
	m.Dir = schemas.RealPath(m.Dir)
	w := &Workspace{Machine: m, Editor: editor, Conduct: new(editor.Conduct()), Project: m.Dir}
	w.Repo, _ = schemas.FindRepository(m.Dir)
	switch files := editor.Files; files.Loads {
	case schemas.FromGitRootDown:
		w.top = w.findTop()
	case schemas.FromGitRoot:
		w.Project = cmp.Or(w.Repo.Root, w.Project)
	case schemas.FromWorkspaceRoot:
		if w.Repo.Root != "" && !disk.Exists(filepath.Join(m.Dir, files.Dir, files.Hooks)) {
			w.Project = w.Repo.Root
		}
	}
	return w
}

// findTop returns the highest folder whose files load.
func (w *Workspace) findTop() string {
	markers := conform.At(w.readUserTOML().Root, w.Conduct.Sources.RootMarkers)
	if markers.Kind() != jsonedit.List {
		return cmp.Or(w.Repo.Root, w.Project)
	}
	for _, dir := range folderAndParents(w.Project) {
		for _, marker := range markers.Children() {
			if disk.Exists(filepath.Join(dir, marker.Text())) {
				return dir
			}
		}
	}
	return w.Project
}

// findSources lists the files that the editor opens, the weakest first. It does not read them.
func (w *Workspace) findSources() []*Source {
	var sources []*Source
	defaults, overrides := machineWideSources(w)
	for _, source := range slices.Concat(defaults, w.possibleSources(), overrides) {
		_, err := os.Lstat(source.Path)
		// In the home folder, the user's files are not project files too.
		isListed := slices.ContainsFunc(sources, func(listed *Source) bool { return listed.isAt(source.Path) })
		if !disk.Missing(err) && !isListed {
			sources = append(sources, source)
		}
	}
	// Another editor's file is no sign that this one is in use.
	if file := filepath.Join(w.Project, w.Conduct.Switch.AlsoIn); w.Conduct.Switch.AlsoIn != "" && len(sources) > 0 && disk.Exists(file) {
		sources = append(sources, &Source{Path: file, Scope: ProjectScope, Folder: w.Project, settingsOnly: true})
	}
	return sources
}

// possibleSources returns the user's and the project's files that the editor may open.
func (w *Workspace) possibleSources() []*Source {
	files, userDir := w.Editor.Files, w.userDir()
	var sources []*Source
	if !files.NoUserScope {
		sources = w.sourcesIn(userDir, UserScope, "")
	}
	if name := w.Conduct.Sources.UserSettings; name != "" {
		sources = append(sources, &Source{Path: filepath.Join(userDir, name), Scope: UserScope, settingsOnly: true})
	}
	for _, folder := range w.projectFolders() {
		sources = append(sources, w.projectSources(folder)...)
	}
	if w.Conduct.Sources.LocalFromRoot && w.Repo.Root != "" {
		file := filepath.Join(w.inMainCheckout(w.Repo.Root), files.Dir, files.Local)
		sources = append(sources, &Source{Path: file, Scope: LocalScope, Folder: w.Project})
	}
	return sources
}

// projectFolders lists the folders whose files load, from the highest down.
func (w *Workspace) projectFolders() []string {
	if w.top == "" {
		return []string{w.Project}
	}
	folders := slices.DeleteFunc(folderAndParents(w.Project), func(dir string) bool { return !disk.Within(w.top, dir) })
	slices.Reverse(folders)
	return folders
}

// projectSources returns the files that may serve one project folder.
func (w *Workspace) projectSources(folder string) []*Source {
	dir := filepath.Join(folder, w.Editor.Files.Dir)
	if !w.takesHooksFromMainCheckout(folder) {
		return w.sourcesIn(dir, ProjectScope, folder)
	}
	if !disk.Exists(dir) {
		return nil
	}
	sources := w.sourcesIn(filepath.Join(w.inMainCheckout(folder), w.Editor.Files.Dir), ProjectScope, folder)
	for _, source := range sources {
		source.hooksOnly = true
	}
	ownSettings := &Source{Path: filepath.Join(dir, w.Conduct.Sources.Inline), Scope: ProjectScope, Folder: folder, settingsOnly: true}
	return append(sources, ownSettings)
}

// sourcesIn returns the files that one of the editor's own folders, such as .codex, may hold.
func (w *Workspace) sourcesIn(dir, scope, folder string) []*Source {
	files := w.Editor.Files
	named := func(name, scope string) *Source {
		return &Source{Path: filepath.Join(dir, name), Scope: scope, Folder: folder}
	}
	if w.Conduct.Sources.Manifests != nil {
		settings := named(files.Settings, scope)
		settings.settingsOnly = true
		return append(w.pluginSources(dir, folder), settings)
	}
	var sources []*Source
	if files.DropIns == "" {
		sources = append(sources, named(files.Hooks, scope))
	}
	for _, file := range disk.JSONFilesBelow(dir, files.DropIns) {
		sources = append(sources, &Source{Path: file, Scope: scope, Folder: folder, hooksOnly: true, isDropIn: true})
	}
	settingsFiles := w.Conduct.Sources.Project
	if scope == UserScope {
		settingsFiles = w.Conduct.Sources.User
	}
	for _, name := range settingsFiles {
		sources = append(sources, named(name, scope))
	}
	if i := slices.IndexFunc(w.Editor.OverridingFiles, func(name string) bool { return disk.Exists(filepath.Join(dir, name)) }); i >= 0 {
		overriding := named(w.Editor.OverridingFiles[i], scope)
		overriding.hides = sources[0]
		sources = append(sources, overriding)
	}
	if w.Conduct.Sources.Inline != "" {
		sources = append(sources, named(w.Conduct.Sources.Inline, scope))
	}
	if files.Local != "" && scope != UserScope {
		sources = append(sources, named(files.Local, LocalScope))
	}
	return sources
}

// pluginSources returns the hooks file of each folder beside x7's own plugin.
func (w *Workspace) pluginSources(dir, folder string) []*Source {
	ownPlugin := path.Dir(path.Dir(w.Editor.Files.Hooks))
	hooksFile := strings.TrimPrefix(w.Editor.Files.Hooks, ownPlugin)
	pluginsDir := filepath.Join(dir, path.Dir(ownPlugin))
	entries, _ := os.ReadDir(pluginsDir) // Without the folder there are no plugins.
	var sources []*Source
	for _, entry := range entries {
		file := filepath.Join(pluginsDir, entry.Name(), hooksFile)
		sources = append(sources, &Source{Path: file, Scope: ProjectScope, Folder: folder, Plugin: entry.Name()})
	}
	return sources
}

// userDir returns the user folder as the editor spells it, because trust is keyed by that spelling.
// Only a folder that a variable names has its links resolved.
func (w *Workspace) userDir() string {
	dir := w.Editor.UserDir(w.Machine)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(w.Machine.Dir, dir)
	}
	if w.Editor.Files.UserDirVar != "" && w.Machine.Getenv(w.Editor.Files.UserDirVar) != "" {
		return schemas.RealPath(dir)
	}
	return dir
}

// inMainCheckout returns the main checkout's counterpart of a folder in a linked worktree. It returns
// any other folder as it is.
func (w *Workspace) inMainCheckout(folder string) string {
	below, err := filepath.Rel(w.Repo.Root, folder)
	hasMainCheckout := w.Repo.GitDir != w.Repo.CommonDir && filepath.Base(w.Repo.CommonDir) == ".git"
	if err != nil || !filepath.IsLocal(below) || !hasMainCheckout {
		return folder
	}
	return filepath.Join(filepath.Dir(w.Repo.CommonDir), below)
}

func (w *Workspace) takesHooksFromMainCheckout(folder string) bool {
	return w.Conduct.Sources.MainCheckout && w.inMainCheckout(folder) != folder
}

// readQuietly parses a file, and reports none of its faults.
func (w *Workspace) readQuietly(file string) *Source {
	source := &Source{Path: file}
	if disk.Exists(file) {
		fileLoader{workspace: w, source: source, report: &Report{}}.parse()
	}
	return source
}

func (w *Workspace) readUserTOML() *Source {
	return w.readQuietly(filepath.Join(w.userDir(), w.Conduct.Sources.Inline))
}

// eventsOf returns the value in a file that holds the events.
func (w *Workspace) eventsOf(source *Source) *jsonedit.Node {
	return conform.At(source.Root, w.forSource(source).Editor.Shape.HooksKey)
}

// faultIsFatal reports whether the fault that a code names, in one file, costs the editor its whole configuration.
func (w *Workspace) faultIsFatal(source *Source, code string) bool {
	if code == finding.WrongOwner {
		return false
	}
	isBadManagedFile := source.Scope == SystemScope && code == finding.BadJSON && w.Conduct.Managed.BadJSONIsFatal
	return w.Conduct.Loading.Fatal || source.isTOML() || isBadManagedFile
}

// forSource returns the workspace with the editor as it reads one file.
func (w *Workspace) forSource(source *Source) *Workspace {
	reading := *w
	switch {
	case source.Scope == SystemScope:
		reading.Editor = w.Editor.AtSystemScope()
	case source.hides != nil:
		reading.Editor = w.Editor.InOverridingFile()
	}
	return &reading
}

// folderAndParents lists a folder and those above it, the nearest first.
func folderAndParents(dir string) []string {
	dirs := []string{dir}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, filepath.Dir(dir))
	}
	return dirs
}
