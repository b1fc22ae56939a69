package dispatch

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

// locate returns the absolute path of a script, still without an extension if its name has none.
// The first folder that holds either its .sh or its .ps1 wins, so that every OS runs the same hook.
func locate(m schemas.Machine, name string) (string, error) {
	slashed := strings.ReplaceAll(name, `\`, "/") // A path typed on Windows serves every OS.
	stem := filepath.FromSlash(slashed)
	var folders []string
	if rest, ok := strings.CutPrefix(slashed, "~/"); ok {
		stem, folders = filepath.FromSlash(rest), []string{m.Home}
	} else if filepath.IsAbs(stem) {
		stem, folders = filepath.Base(stem), []string{filepath.Dir(stem)}
	} else if file := userFileNaming(m, name); file != "" {
		// A personal hook fires in every folder that its user opens, a stranger's clone included.
		// x7 anchors the paths that it writes there; this one was written by hand.
		for base := range schemas.Bases(m) {
			folders = append(folders, baseFolders(m, base)...)
		}
		if len(folders) == 0 {
			return "", fmt.Errorf("%s is named in %s, so only a folder that x7 has been applied to may supply it, and there is none: "+
				"run `x7 apply`, or start the script's path with ~/", name, file)
		}
	} else {
		folders = projectFolders(m, stem)
	}

	var tried []string
	for _, folder := range folders {
		path := filepath.Join(folder, stem)
		if scriptExists(path) {
			return path, nil
		}
		if !slices.Contains(tried, folder) {
			tried = append(tried, folder)
		}
	}
	if !hasScriptExtension(stem) {
		stem += ".sh or .ps1"
	}
	return "", fmt.Errorf("no script %s in %s", stem, strings.Join(tried, ", "))
}

// scriptExists reports whether a script is there. A path with no extension stands for its .sh and its .ps1.
func scriptExists(path string) bool {
	if hasScriptExtension(path) {
		return isFile(path)
	}
	return isFile(path+bash.extension()) || isFile(path+pwsh.extension())
}

// projectFolders lists where the script of a project's hook may be: from the working folder up to
// the top of its repository, or else of its base, and then in the bases that serve that folder.
func projectFolders(m schemas.Machine, stem string) []string {
	here := schemas.RealPath(m.Dir)
	repo, inRepo := schemas.FindRepository(here)
	top, holdsBase := repo.Root, false
	var served []string
	for base := range schemas.Bases(m) {
		around := slices.Contains(foldersUpTo(here, ""), base.Dir)
		baseRepo, _ := schemas.FindRepository(base.Dir)
		sameRepo := inRepo && baseRepo.CommonDir == repo.CommonDir
		byName := m.Getenv(schemas.BaseVar) != "" && served == nil // Bases yields that one first.
		if !around && !sameRepo && !byName && !base.Counts(repo) {
			continue
		}
		served = append(served, baseFolders(m, base)...)
		holdsBase = holdsBase || sameRepo
		if top == "" && around {
			top = base.Dir
		}
	}
	if top == "" {
		top = here
	}
	if (inRepo && !holdsBase) || !filepath.IsLocal(stem) {
		// The declared script lies outside this repository, which must not shadow it.
		return append(served, foldersUpTo(here, top)...)
	}
	return append(foldersUpTo(here, top), served...)
}

// baseFolders returns a base's own folder, and that of its x7.yaml.
func baseFolders(m schemas.Machine, base schemas.Base) []string {
	install, err := base.Install(m)
	if err != nil || !filepath.IsAbs(install.Config) {
		return []string{base.Dir}
	}
	return []string{base.Dir, filepath.Dir(install.Config)}
}

// userFileNaming returns a user-scope hooks file that passes name to `run`, or "". An editor does
// not tell a hook which of its files it came from. A false match only narrows the search.
func userFileNaming(m schemas.Machine, name string) string {
	// Strings are picked out one by one, since some editors allow comments in their JSON.
	jsonString := regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`)
	unquote := strings.NewReplacer(`\`, "", `'`, "", `"`, "", ";", " ")
	for _, file := range userHooksFiles(m) {
		data, _ := os.ReadFile(file) // If x7 cannot read it, neither can the editor that started x7.
		for _, literal := range jsonString.FindAll(data, -1) {
			var text string
			if json.Unmarshal(literal, &text) != nil {
				continue
			}
			_, rest, _ := strings.Cut(unquote.Replace(text)+" ", " run ")
			if strings.Contains(" "+rest, " "+unquote.Replace(name)+" ") {
				return file
			}
		}
	}
	return ""
}

// userHooksFiles returns the files in the editors' user folders that x7 may have written hooks into.
func userHooksFiles(m schemas.Machine) (files []string) {
	for _, editor := range schemas.Editors() {
		for _, name := range append([]string{editor.Files.Hooks}, editor.OverridingFiles...) {
			file := filepath.Join(editor.UserDir(m), filepath.FromSlash(name))
			if !editor.Files.NoUserScope && isFile(file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// foldersUpTo lists dir and the folders above it, as far as top or the root.
func foldersUpTo(dir, top string) []string {
	folders := []string{dir}
	for ; dir != top && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folders = append(folders, filepath.Dir(dir))
	}
	return folders
}

// isFile reports whether path is a regular file. Opening a pipe would hang.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
