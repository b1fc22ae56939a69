package survey

import (
	"cmp"
	"fmt"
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

// findSources lists the files that the editor opens, without reading them.
func (s *Survey) findSources() {
	files, userDir := s.Editor.Files, s.userDir()
	if !files.NoUserScope {
		s.add(s.layer(userDir, User, "")...)
	}
	if name := s.Conduct.Sources.UserSettings; name != "" {
		s.add(&Source{Path: filepath.Join(userDir, name), Scope: User, settingsOnly: true})
	}
	folders := []string{s.Project}
	switch {
	case files.Loads == schemas.FromGitRootDown:
		s.top = s.findTop()
		folders = slices.DeleteFunc(upward(s.Project), func(dir string) bool { return !disk.Within(s.top, dir) })
		slices.Reverse(folders)
	case files.Loads == schemas.FromWorkspaceRoot && s.Repo.Root != "" && !disk.Exists(filepath.Join(s.Project, files.Dir, files.Hooks)):
		s.Project, folders = s.Repo.Root, []string{s.Repo.Root}
	}
	for _, folder := range folders {
		dir := filepath.Join(folder, files.Dir)
		if main := s.inMainCheckout(folder); !s.Conduct.Sources.MainCheckout || main == folder {
			s.add(s.layer(dir, Project, folder)...)
		} else if disk.Exists(dir) {
			for _, source := range s.layer(filepath.Join(main, files.Dir), Project, folder) {
				source.hooksOnly = true
				s.add(source)
			}
			s.add(&Source{Path: filepath.Join(dir, s.Conduct.Sources.Inline), Scope: Project, Folder: folder, settingsOnly: true})
		}
	}
	if s.Conduct.Sources.LocalFromRoot && s.Repo.Root != "" {
		s.add(&Source{Path: filepath.Join(s.inMainCheckout(s.Repo.Root), files.Dir, files.Local), Scope: Local, Folder: s.Project})
	}
}

// findTop returns the highest folder whose files load.
func (s *Survey) findTop() string {
	markers := conform.At(s.userInline().Root, s.Conduct.Sources.RootMarkers)
	if markers.Kind() != jsonedit.List {
		return cmp.Or(s.Repo.Root, s.Project)
	}
	for _, dir := range upward(s.Project) {
		if slices.ContainsFunc(markers.Children(), func(name *jsonedit.Node) bool { return disk.Exists(filepath.Join(dir, name.Text())) }) {
			return dir
		}
	}
	return s.Project
}

func (s *Survey) userInline() *Source {
	return s.peek(filepath.Join(s.userDir(), s.Conduct.Sources.Inline))
}

// userDir is spelled as the editor spells it, since trust is keyed by that: only a folder that a
// variable names has its links resolved.
func (s *Survey) userDir() string {
	dir := s.Editor.UserDir(s.Machine)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(s.Machine.Dir, dir)
	}
	if s.Editor.Files.UserDirVar != "" && s.Machine.Getenv(s.Editor.Files.UserDirVar) != "" {
		return schemas.RealPath(dir)
	}
	return dir
}

// add keeps the sources that exist. In the home folder, the user's files are not project files too.
func (s *Survey) add(sources ...*Source) {
	for _, source := range sources {
		if _, err := os.Lstat(source.Path); !disk.Missing(err) && !slices.ContainsFunc(s.Sources, func(known *Source) bool { return known.is(source.Path) }) {
			s.Sources = append(s.Sources, source)
		}
	}
}

// is holds for another path to the same folder's file. A link in another folder is a second source.
func (s *Source) is(file string) bool {
	return filepath.Base(s.Path) == filepath.Base(file) && schemas.RealPath(filepath.Dir(s.Path)) == schemas.RealPath(filepath.Dir(file))
}

// layer returns the files that one of the editor's folders may hold.
func (s *Survey) layer(dir, scope, folder string) []*Source {
	files := s.Editor.Files
	at := func(name, scope string) *Source {
		return &Source{Path: filepath.Join(dir, name), Scope: scope, Folder: folder}
	}
	if s.Conduct.Sources.Manifests != nil {
		settings := at(files.Settings, scope)
		settings.settingsOnly = true
		return append(s.plugins(dir, folder), settings)
	}
	sources := []*Source{at(files.Hooks, scope)}
	if s.Conduct.Sources.Inline != "" {
		sources = append(sources, at(s.Conduct.Sources.Inline, scope))
	}
	if files.Local != "" && scope != User {
		sources = append(sources, at(files.Local, Local))
	}
	return sources
}

// plugins returns the hooks file of each folder beside x7's own plugin.
func (s *Survey) plugins(dir, folder string) []*Source {
	own := path.Dir(path.Dir(s.Editor.Files.Hooks))
	inside, dir := strings.TrimPrefix(s.Editor.Files.Hooks, own), filepath.Join(dir, path.Dir(own))
	entries, _ := os.ReadDir(dir) // no folder, no plugins
	var sources []*Source
	for _, entry := range entries {
		sources = append(sources, &Source{Path: filepath.Join(dir, entry.Name(), inside), Scope: Project, Folder: folder, Plugin: entry.Name()})
	}
	return sources
}

// checkManifest takes a plugin's name from its manifest, without which it does not load.
func (s *Survey) checkManifest(source *Source) {
	dir := filepath.Dir(filepath.Dir(source.Path))
	for _, name := range s.Conduct.Sources.Manifests {
		if manifest := s.peek(filepath.Join(dir, name)); manifest.Root.Member("name").Text() != "" {
			source.Plugin = manifest.Root.Member("name").Text()
			return
		}
	}
	s.drop(source, 0, finding.NotLoaded, "its plugin has no valid manifest",
		fmt.Sprintf(`Write {"name": %q} to %s.`, source.Plugin, filepath.Join(dir, s.Conduct.Sources.Manifests[0])))
}

// inMainCheckout returns the main checkout's counterpart of a folder in a linked worktree, and
// any other folder as it is.
func (s *Survey) inMainCheckout(folder string) string {
	below, err := filepath.Rel(s.Repo.Root, folder)
	if err != nil || !filepath.IsLocal(below) || s.Repo.GitDir == s.Repo.CommonDir || filepath.Base(s.Repo.CommonDir) != ".git" {
		return folder
	}
	return filepath.Join(filepath.Dir(s.Repo.CommonDir), below)
}

// upward lists a folder and those above it.
func upward(dir string) []string {
	dirs := []string{dir}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, filepath.Dir(dir))
	}
	return dirs
}

// peek reads a file of which nothing is to be reported.
func (s *Survey) peek(file string) *Source {
	source, quiet := &Source{Path: file}, *s
	quiet.Findings = nil
	if disk.Exists(file) {
		quiet.parse(source)
	}
	return source
}
