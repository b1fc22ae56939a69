package survey

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// checkFolderTrust marks the files that wait for their folder to be trusted, and stops their hooks.
func checkFolderTrust(s *Survey) {
	w, rules := s.Workspace, s.Workspace.Conduct.Folders
	if rules == nil || len(s.Sources) == 0 {
		return
	}
	record := w.readQuietly(trustRecordPath(w))
	if record.DroppedBy == finding.Unreadable {
		return // The record is most likely too large, and no finding is better than a wrong one.
	}
	trust := folderTrust{workspace: w, rules: rules, sources: s.Sources, record: record}
	for _, source := range s.Sources {
		folder := source.Folder
		if rules.StopsUser {
			folder = w.Project
		}
		source.awaitsTrust = folder != "" && source.Scope != SystemScope && !trust.trusts(folder)
	}
	stopped := stopHooks(s.Hooks, finding.NeedsTrust, func(h *Hook) bool { return h.Source.awaitsTrust })
	if len(stopped) == 0 {
		return
	}
	skipped := "the project's hooks"
	if rules.StopsUser {
		skipped = "all hooks, the user's too"
	}
	s.Report.addAtLine(stopped[len(stopped)-1].Source.Path, 0, finding.NeedsTrust, finding.Warning,
		fmt.Sprintf("%s does not trust the folder %s (see %s), so it skips %s.", w.Editor.Title, w.Project, record.Path, skipped), rules.Remedy)
}

// trustRecordPath returns the file in which the editor lists the folders that the user trusts.
func trustRecordPath(w *Workspace) string {
	rules, m := w.Conduct.Folders, w.Machine
	switch {
	case rules.FileVar != "" && m.Getenv(rules.FileVar) != "":
		return m.Getenv(rules.FileVar)
	case rules.Beside && m.Getenv(w.Editor.Files.UserDirVar) == "":
		return filepath.Join(m.Home, rules.File)
	}
	return filepath.Join(w.userDir(), rules.File)
}

// folderTrust answers whether the editor runs the hooks of a folder.
type folderTrust struct {
	workspace *Workspace
	rules     *schemas.FolderTrust
	sources   []*Source
	record    *Source
}

func (t folderTrust) trusts(folder string) bool {
	if trusted, isForced := t.forcedByEnvironment(); isForced {
		return trusted
	}
	if t.isSwitchedOff() {
		return true
	}
	w := t.workspace
	candidates := []string{folder, w.top, w.Repo.Root}
	if t.rules.Inherited {
		candidates = folderAndParents(folder)
	}
	recorded := t.recordedFolders()
	for _, candidate := range append(candidates, w.inMainCheckout(w.Repo.Root)) {
		if trusted, isRecorded := recorded[t.keyFor(candidate)]; isRecorded {
			return trusted
		}
	}
	return t.rules.OptIn
}

// forcedByEnvironment returns what the editor's variables decide. Where they disagree, distrust wins.
func (t folderTrust) forcedByEnvironment() (trusted, isForced bool) {
	trusted = true
	for assignment, trusts := range t.rules.Overrides {
		name, value, _ := strings.Cut(assignment, "=")
		if t.workspace.Machine.Getenv(name) == value {
			trusted = trusted && trusts
			isForced = true
		}
	}
	return trusted, isForced
}

// isSwitchedOff reports whether the user or an administrator has told the editor to trust every folder.
func (t folderTrust) isSwitchedOff() bool {
	given := slices.DeleteFunc(findSettings(t.sources, t.rules.Switch), func(s setting) bool { return s.source.Folder != "" })
	if len(given) == 0 {
		return t.rules.OptIn
	}
	return given[len(given)-1].value.JSON() == "false"
}

// recordedFolders returns the folders that the record names, and whether it trusts each.
func (t folderTrust) recordedFolders() map[string]bool {
	recorded := map[string]bool{}
	table := conform.At(t.record.Root, t.rules.Table)
	isList := table.Kind() == jsonedit.List
	for _, entry := range table.Children() {
		folder := filepath.FromSlash(entry.Key())
		if isList {
			folder = filepath.FromSlash(entry.Text())
		}
		if !filepath.IsAbs(folder) {
			continue
		}
		if t.rules.Inherited && disk.Exists(folder) {
			folder = schemas.RealPath(folder)
		}
		if isList {
			recorded[t.keyFor(folder)] = true
			continue
		}
		switch conform.Word(conform.At(entry, t.rules.Key)) {
		case "": // This case comes first because a description leaves the values that its editor lacks empty.
		case t.rules.Trusted:
			recorded[t.keyFor(folder)] = true
		case t.rules.TrustsParent:
			recorded[t.keyFor(filepath.Dir(folder))] = true
		case t.rules.Distrusted:
			recorded[t.keyFor(folder)] = false
		}
	}
	return recorded
}

func (t folderTrust) keyFor(folder string) string {
	if t.workspace.Machine.OS == "windows" {
		return strings.ToLower(folder)
	}
	return folder
}
