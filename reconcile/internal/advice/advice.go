// Package advice words a plan's warnings about hooks that will be installed but will not work as the
// user expects. It looks at files and writes none. No advice changes what a plan does.
package advice

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/program"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

// OnBinary warns of a `binary:` that names no program, because the hooks then do nothing, in silence.
func OnBinary(m schemas.Machine, binary string) []string {
	name, cause := binary, "does not exist or cannot be run"
	if rest, inHome := strings.CutPrefix(binary, "~"); inHome {
		name = filepath.Join(m.Home, rest)
	} else if !strings.ContainsAny(binary, `/\`) {
		cause = "is not on PATH"
	}
	if _, found := program.Find(m, name); found {
		return nil
	}
	return []string{fmt.Sprintf("Hooks call %s, which %s, so they will do nothing: install it, or leave out `binary:` to use the launcher.", binary, cause)}
}

// OnMissingScripts warns of each `script:` that is in none of the folders where `x7 run` would look.
// It does the same for the program of a portable hook. Such a hook replies {} and exits 0, so no editor would tell of it.
func OnMissingScripts(m schemas.Machine, config *desired.State) []string {
	folders := []string{config.Base, m.Dir}
	if config.File != "" {
		folders = append(folders, filepath.Dir(config.File))
	}
	for _, repo := range config.Repos {
		folders = append(folders, repo.Root)
	}
	var warnings []string
	for _, hook := range config.Hooks {
		if warning := onMissingProgram(m, hook); warning != "" {
			warnings = append(warnings, warning)
		}
		if hook.Script == "" || len(hook.Events) == 0 {
			continue
		}
		found := slices.ContainsFunc(folders, func(folder string) bool { return scriptExists(m, folder, hook.Script) })
		if !found {
			warnings = append(warnings, fmt.Sprintf("The hook %q does nothing until its script, %s, exists as a .sh or .ps1 file.", hook.Name, hook.Script))
		}
	}
	return warnings
}

func scriptExists(m schemas.Machine, folder, script string) bool {
	script = strings.ReplaceAll(script, `\`, "/")
	path := filepath.Join(folder, script)
	if rest, inHome := strings.CutPrefix(script, "~/"); inHome {
		path = filepath.Join(m.Home, rest)
	} else if filepath.IsAbs(script) {
		path = script
	}
	extension := strings.ToLower(filepath.Ext(path))
	hasExtension := extension == ".sh" || extension == ".ps1"
	return disk.Exists(path+".sh") || disk.Exists(path+".ps1") || (hasExtension && disk.Exists(path))
}

// OnChangedPairing warns if the base was last applied from another x7.yaml, or if this x7.yaml was
// last applied to another base. The argument lastFile is the one that the base's install.json names.
func OnChangedPairing(base *state.Base, file, lastFile string) []string {
	var warnings []string
	if lastFile != "" && lastFile != file && disk.Exists(lastFile) && base.OwnsStore {
		warnings = append(warnings, fmt.Sprintf("The installation in %s was last applied from %s. What only that file declares is taken out.", base.Dir, lastFile))
	}
	if base.Records.Installed || file == "" {
		return warnings
	}
	for _, other := range base.Others {
		if other.ConfigFile == file {
			warnings = append(warnings, fmt.Sprintf("%s was applied to %s before, and what that installed stays. "+
				"To take it out, first run `x7 destroy`.", file, other.Dir))
		}
	}
	return warnings
}
