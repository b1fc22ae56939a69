package survey

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/schemas"
)

// checkFolderTrust stops the hooks that wait for a folder to be trusted, and returns their files.
func (s *Survey) checkFolderTrust() (distrusted []*Source) {
	trust := s.Conduct.Folders
	if trust == nil || len(s.Sources) == 0 {
		return nil
	}
	record := s.peek(s.trustFile())
	if record.Dropped == finding.Unreadable {
		return nil // too large, most likely: no verdict is better than a wrong one
	}
	for _, source := range s.Sources {
		folder := source.Folder
		if trust.StopsUser {
			folder = s.Project
		}
		if folder != "" && !s.trusts(record, folder) {
			distrusted = append(distrusted, source)
		}
	}
	hooks := s.stopAll(finding.NeedsTrust, func(h *Hook) bool { return slices.Contains(distrusted, h.Source) })
	if len(hooks) > 0 {
		which := "the project's hooks"
		if trust.StopsUser {
			which = "all hooks, the user's too"
		}
		s.reportLine(hooks[len(hooks)-1].Source.Path, 0, finding.NeedsTrust, finding.Warning,
			fmt.Sprintf("%s does not trust the folder %s (see %s), so it skips %s.", s.Editor.Title, s.Project, record.Path, which), trust.Remedy)
	}
	return distrusted
}

func (s *Survey) trustFile() string {
	trust, m := s.Conduct.Folders, s.Machine
	switch {
	case trust.FileVar != "" && m.Getenv(trust.FileVar) != "":
		return m.Getenv(trust.FileVar)
	case trust.Beside && m.Getenv(s.Editor.Files.UserDirVar) == "":
		return filepath.Join(m.Home, trust.File)
	}
	return filepath.Join(s.userDir(), trust.File)
}

func (s *Survey) trusts(record *Source, folder string) bool {
	trust := s.Conduct.Folders
	var forced []bool
	for _, override := range slices.Sorted(maps.Keys(trust.Overrides)) {
		if name, value, _ := strings.Cut(override, "="); s.Machine.Getenv(name) == value {
			forced = append(forced, trust.Overrides[override])
		}
	}
	if len(forced) > 0 {
		return !slices.Contains(forced, false)
	}
	if given := settings(s.Sources, trust.Switch); len(given) > 0 && given[0].source.Scope == User && given[0].value.JSON() == "false" {
		return true
	}
	verdicts := s.verdicts(record)
	candidates := []string{folder, s.top, s.Repo.Root}
	if trust.Inherited {
		candidates = upward(folder)
	}
	for _, candidate := range append(candidates, s.inMainCheckout(s.Repo.Root)) {
		if trusted, decided := verdicts[s.folderKey(candidate)]; decided {
			return trusted
		}
	}
	return false
}

// verdicts returns the folders of which the record says something.
func (s *Survey) verdicts(record *Source) map[string]bool {
	trust, verdicts := s.Conduct.Folders, map[string]bool{}
	for _, entry := range conform.At(record.Root, trust.Table).Children() {
		folder := filepath.FromSlash(entry.Key())
		if !filepath.IsAbs(folder) {
			continue
		}
		if trust.Inherited && disk.Exists(folder) {
			folder = schemas.RealPath(folder)
		}
		switch conform.Word(conform.At(entry, trust.Key)) {
		case "":
		case trust.Trusted:
			verdicts[s.folderKey(folder)] = true
		case trust.TrustsParent:
			verdicts[s.folderKey(filepath.Dir(folder))] = true
		case trust.Distrusted:
			verdicts[s.folderKey(folder)] = false
		}
	}
	return verdicts
}

func (s *Survey) folderKey(folder string) string {
	if s.Machine.OS == "windows" {
		return strings.ToLower(folder)
	}
	return folder
}
