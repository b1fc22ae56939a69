package survey

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// strayFinder looks for hooks in files that the editor passes over.
type strayFinder struct {
	workspace *Workspace
	opened    []*Source
	report    *Report
	reported  map[string]bool // It is keyed by real path, so that no file is reported twice.
}

func reportStrayHooks(s *Survey) {
	finder := strayFinder{workspace: s.Workspace, opened: s.Sources, report: s.Report, reported: map[string]bool{}}
	if !s.Workspace.Editor.Files.NoUserScope {
		finder.checkUsualUserDir()
	}
	for _, folder := range folderAndParents(s.Workspace.Machine.Dir) {
		if s.Workspace.takesHooksFromMainCheckout(folder) {
			finder.checkWorktree(folder)
		} else {
			finder.checkProjectFolder(folder)
		}
	}
	finder.checkFileNames()
}

// warnIfStray adds a warning if a file has hooks and the editor does not read them.
func (f strayFinder) warnIfStray(file, code, message, fix string) {
	isRead := func(source *Source) bool { return source.isAt(file) && !source.settingsOnly }
	if !disk.Exists(file) || slices.ContainsFunc(f.opened, isRead) || f.reported[schemas.RealPath(file)] {
		return
	}
	source := f.workspace.readQuietly(file)
	events := f.workspace.eventsOf(source)
	if events == nil && f.workspace.Editor.OverridingFiles != nil {
		events = source.Root // An overriding file has its events at the top level.
	}
	for _, event := range events.Children() {
		if event.Kind() == jsonedit.List && len(event.Children()) > 0 {
			f.reported[schemas.RealPath(file)] = true
			f.report.addAtValue(source, event, code, finding.Warning, message, fix)
			return
		}
	}
}

// checkUsualUserDir looks for hooks that were left behind when a variable moved the user folder.
func (f strayFinder) checkUsualUserDir() {
	w, files := f.workspace, f.workspace.Editor.Files
	variable := cmp.Or(files.UserDirVar, files.UserHomeVar, "XDG_CONFIG_HOME")
	for _, source := range w.sourcesIn(filepath.Join(w.Machine.Home, cmp.Or(files.UserDir, files.Dir)), UserScope, "") {
		f.warnIfStray(source.Path, finding.NotLoaded,
			fmt.Sprintf("%s does not read this file, because %s moves its user folder to %s.", w.Editor.Title, variable, w.userDir()),
			fmt.Sprintf("Move the hooks there, or unset %s.", variable))
	}
}

// checkProjectFolder looks for hooks in a folder that may be too high for the editor to read.
func (f strayFinder) checkProjectFolder(folder string) {
	w, files := f.workspace, f.workspace.Editor.Files
	cause := "it does not look in the folders above"
	if files.Loads == schemas.FromGitRootDown {
		cause = "it looks no higher than the project's root, " + w.top
	}
	if files.Loads == schemas.FromGitRoot {
		cause = "it looks only in the project's root, " + w.Project
	}
	betterPlace := filepath.Join(w.userDir(), files.Hooks) + ", which loads everywhere"
	if files.NoUserScope {
		betterPlace = filepath.Join(w.Project, files.Dir)
	}
	for _, source := range w.sourcesIn(filepath.Join(folder, files.Dir), ProjectScope, folder) {
		f.warnIfStray(source.Path, finding.NotLoaded,
			fmt.Sprintf("%s does not load this file when it starts in %s: %s.", w.Editor.Title, w.Machine.Dir, cause),
			fmt.Sprintf("Start it in %s, or move the hooks to %s.", folder, betterPlace))
	}
}

// checkWorktree compares a linked worktree's folder with the main checkout's, whose hooks the editor uses.
func (f strayFinder) checkWorktree(folder string) {
	w, editor := f.workspace, f.workspace.Editor
	ownDir := filepath.Join(folder, editor.Files.Dir)
	mainDir := filepath.Join(w.inMainCheckout(folder), editor.Files.Dir)
	eventsIn := func(file string) string { return w.eventsOf(w.readQuietly(file)).JSON() }
	for _, main := range w.sourcesIn(mainDir, ProjectScope, "") {
		f.warnIfStray(main.Path, finding.Worktree,
			fmt.Sprintf("%s uses these hooks in a linked worktree only if that has a %s folder, and this one has none.", editor.Title, editor.Files.Dir),
			"Create "+ownDir+". It may be empty.")
		ownFile := filepath.Join(ownDir, filepath.Base(main.Path))
		if !jsonedit.Equal(eventsIn(ownFile), eventsIn(main.Path)) {
			f.warnIfStray(ownFile, finding.Worktree,
				fmt.Sprintf("In a linked worktree %s takes hooks from the main checkout, and ignores these, which differ.", editor.Title),
				"Make the change in "+main.Path+".")
		}
	}
}

// checkFileNames looks for hooks in the right folder under another editor's file name.
func (f strayFinder) checkFileNames() {
	w, files := f.workspace, f.workspace.Editor.Files
	for _, dir := range []string{w.userDir(), filepath.Join(w.Project, files.Dir)} {
		for _, other := range schemas.Editors() {
			if name := path.Base(other.Files.Hooks); name != files.Hooks {
				f.warnIfStray(filepath.Join(dir, name), finding.NotLoaded, w.Editor.Title+" reads no hooks from a file of this name.",
					"Move them to "+filepath.Join(dir, files.Hooks)+".")
			}
		}
	}
}

// reportMixedLayers warns of a folder that has hooks both in its TOML file and in its JSON file.
func reportMixedLayers(s *Survey) {
	for i, source := range s.Sources {
		if i == 0 || !source.isTOML() || len(source.Hooks) == 0 {
			continue
		}
		previous := s.Sources[i-1]
		if filepath.Dir(previous.Path) == filepath.Dir(source.Path) && len(previous.Hooks) > 0 {
			s.Report.addAtValue(source, source.Hooks[0].Group, finding.MixedLayer, finding.Warning,
				fmt.Sprintf("This folder has hooks both inline here and in %s. %s runs both, and warns at each start.",
					filepath.Base(previous.Path), s.Workspace.Editor.Title),
				"Keep them in one of the two files.")
		}
	}
}
