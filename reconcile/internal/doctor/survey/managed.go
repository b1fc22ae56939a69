package survey

import (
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

// machineWideSources returns the machine-wide files that the editor may open: those that the user's
// settings overrule, and those that overrule every other.
func machineWideSources(w *Workspace) (defaults, overrides []*Source) {
	managed, dir := w.Conduct.Managed, w.Editor.Files.System.Dir.On(w.Machine)
	if !w.Editor.HasSystemScope() || dir == "" {
		return nil, nil
	}
	names := managed.Overrides
	if names == nil {
		names = []string{w.Editor.Files.System.Hooks}
	}
	defaults, overrides = sourcesMatching(dir, managed.Defaults), sourcesMatching(dir, names)
	if replacement := w.Machine.Getenv(managed.OverrideVar); managed.OverrideVar != "" && replacement != "" {
		overrides[len(overrides)-1].Path = replacement
	}
	for _, source := range overrides {
		source.overrulesUser = true
	}
	return defaults, overrides
}

// sourcesMatching returns a machine-wide source for each name, and for each file that a pattern matches.
func sourcesMatching(dir string, names []string) []*Source {
	var sources []*Source
	for _, name := range names {
		if !strings.Contains(name, "*") {
			sources = append(sources, &Source{Path: filepath.Join(dir, name), Scope: SystemScope})
			continue
		}
		folder, pattern := path.Split(name)
		entries, _ := os.ReadDir(filepath.Join(dir, folder)) // Without the folder there are no drop-ins.
		for _, entry := range entries {
			matches, _ := path.Match(pattern, entry.Name()) // The pattern is x7's own.
			if matches && !strings.HasPrefix(entry.Name(), ".") {
				sources = append(sources, &Source{Path: filepath.Join(dir, folder, entry.Name()), Scope: SystemScope})
			}
		}
	}
	return sources
}

// changeableByOthers returns a machine-wide file, or its folder, if someone other than root could change
// it. Below a stand-in for the system's root folder, any owner stands for root.
func changeableByOthers(m schemas.Machine, file string) (changeable string, found bool) {
	for _, candidate := range []string{file, filepath.Dir(file)} {
		info, err := os.Stat(candidate)
		if err != nil || m.OS == "windows" {
			continue
		}
		hasRightOwner := disk.OwnedByRoot(info) || m.Getenv(schemas.SystemRootVar) != ""
		if !hasRightOwner || info.Mode()&0o022 != 0 {
			return candidate, true
		}
	}
	return "", false
}

// checkReplacedOverride reports the machine-wide hooks that a variable has taken out of use.
func checkReplacedOverride(s *Survey) {
	w := s.Workspace
	variable := w.Conduct.Managed.OverrideVar
	if variable == "" || w.Machine.Getenv(variable) == "" {
		return
	}
	overrides := w.Conduct.Managed.Overrides
	usual := w.readQuietly(filepath.Join(w.Editor.Files.System.Dir.On(w.Machine), overrides[len(overrides)-1]))
	isRead := schemas.RealPath(usual.Path) == schemas.RealPath(w.Machine.Getenv(variable))
	if events := w.eventsOf(usual); !isRead && len(events.Children()) > 0 {
		s.Report.addAtValue(usual, events, finding.SwitchedOff, finding.Error,
			fmt.Sprintf("%s does not run these machine-wide hooks, because %s names another file.", w.Editor.Title, variable), "Unset "+variable+".")
	}
}

// checkManagedOnly looks at the settings by which an administrator allows only machine-wide hooks.
func (c switchChecker) checkManagedOnly() {
	for _, rule := range c.managed.Only {
		given := slices.DeleteFunc(findSettings(c.files, rule.Path), func(s setting) bool {
			return s.source.Scope != SystemScope || (rule.File != "" && filepath.Base(s.source.Path) != rule.File)
		})
		if len(given) == 0 || !isOrHolds(given[len(given)-1].value, rule.Value) {
			continue
		}
		c.switchOff(given[len(given)-1], func(h *Hook) bool { return h.Source.Scope != SystemScope },
			fmt.Sprintf("%s makes %s run only machine-wide hooks, and none of a user's or a project's.", rule.Path, c.editor.Title),
			"Ask this machine's administrator to install the hooks, for example with `scope: system` in x7.yaml.")
	}
}

func isOrHolds(value *jsonedit.Node, word string) bool {
	isWord := func(n *jsonedit.Node) bool { return conform.Word(n) == word }
	return isWord(value) || (value.Kind() == jsonedit.List && slices.ContainsFunc(value.Children(), isWord))
}
