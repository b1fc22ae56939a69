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

// declaresHooks returns the first event that has hooks in a file which the editor does not open.
func (s *Survey) declaresHooks(file string) (source *Source, event *jsonedit.Node, found bool) {
	if !disk.Exists(file) || slices.ContainsFunc(s.Sources, func(known *Source) bool { return known.is(file) && !known.settingsOnly }) {
		return nil, event, false
	}
	source = s.peek(file)
	for _, event := range s.events(source).Children() {
		if event.Kind() == jsonedit.List && len(event.Children()) > 0 {
			return source, event, true
		}
	}
	return nil, event, false
}

// checkPlaces looks for hooks in files that the editor passes over.
func (s *Survey) checkPlaces() {
	title, files := s.Editor.Title, s.Editor.Files
	var seen []string
	stray := func(file, code, message, fix string) {
		if source, event, found := s.declaresHooks(file); found && !slices.Contains(seen, schemas.RealPath(file)) {
			seen = append(seen, schemas.RealPath(file))
			s.report(source, event, code, finding.Warning, message, fix)
		}
	}
	if usual := filepath.Join(s.Machine.Home, files.Dir); !files.NoUserScope {
		variable := cmp.Or(files.UserDirVar, files.UserHomeVar)
		for _, source := range s.layer(usual, User, "") {
			stray(source.Path, finding.NotLoaded, fmt.Sprintf("%s does not read this file, because %s moves its user folder to %s.", title, variable, s.userDir()),
				fmt.Sprintf("Move the hooks there, or unset %s.", variable))
		}
	}
	for _, folder := range upward(s.Machine.Dir) {
		dir := filepath.Join(folder, files.Dir)
		if main := s.inMainCheckout(folder); s.Conduct.Sources.MainCheckout && main != folder {
			s.checkWorktree(dir, filepath.Join(main, files.Dir), stray)
			continue
		}
		for _, source := range s.layer(dir, Project, folder) {
			stray(source.Path, finding.NotLoaded, fmt.Sprintf("%s does not load this file when it starts in %s: %s.", title, s.Machine.Dir, s.reach()),
				fmt.Sprintf("Start it in %s, or move the hooks to %s.", folder, s.betterPlace()))
		}
	}
	for _, dir := range []string{s.userDir(), filepath.Join(s.Project, files.Dir)} {
		for _, other := range schemas.Editors() {
			if name := path.Base(other.Files.Hooks); name != files.Hooks {
				stray(filepath.Join(dir, name), finding.NotLoaded, title+" reads no hooks from a file of this name.",
					"Move them to "+filepath.Join(dir, files.Hooks)+".")
			}
		}
	}
	s.checkMixedLayers()
}

func (s *Survey) reach() string {
	if s.Editor.Files.Loads != schemas.FromGitRootDown {
		return "it does not look in the folders above"
	}
	return "it looks no higher than the project's root, " + s.top
}

func (s *Survey) betterPlace() string {
	if s.Editor.Files.NoUserScope {
		return filepath.Join(s.Project, s.Editor.Files.Dir)
	}
	return filepath.Join(s.userDir(), s.Editor.Files.Hooks) + ", which loads everywhere"
}

// checkWorktree compares a linked worktree's folder with the main checkout's, which stands for it.
func (s *Survey) checkWorktree(own, main string, stray func(file, code, message, fix string)) {
	title := s.Editor.Title
	for _, source := range s.layer(main, Project, "") {
		stray(source.Path, finding.Worktree,
			fmt.Sprintf("%s uses these hooks in a linked worktree only if that has a %s folder, and this one has none.", title, s.Editor.Files.Dir),
			"Create "+own+". It may be empty.")
		ownFile := filepath.Join(own, filepath.Base(source.Path))
		if !jsonedit.Equal(s.events(s.peek(ownFile)).JSON(), s.events(s.peek(source.Path)).JSON()) {
			stray(ownFile, finding.Worktree, fmt.Sprintf("In a linked worktree %s takes hooks from the main checkout, and ignores these, which differ.", title),
				"Make the change in "+source.Path+".")
		}
	}
}

func (s *Survey) checkMixedLayers() {
	for i, source := range s.Sources {
		if i == 0 || !source.isTOML() || len(source.Hooks) == 0 {
			continue
		}
		if beside := s.Sources[i-1]; filepath.Dir(beside.Path) == filepath.Dir(source.Path) && len(beside.Hooks) > 0 {
			s.report(source, source.Hooks[0].Group, finding.MixedLayer, finding.Warning,
				fmt.Sprintf("This folder has hooks both inline here and in %s. %s runs both, and warns at each start.", filepath.Base(beside.Path), s.Editor.Title),
				"Keep them in one of the two files.")
		}
	}
}
