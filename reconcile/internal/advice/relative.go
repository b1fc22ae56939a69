package advice

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
)

// OnRelativePaths warns of each verbatim command that names its script by a relative path. Editors start
// a hook in different folders, and take a script that is not found for one that has no objection.
func OnRelativePaths(config *desired.State) []string {
	var warnings []string
	for _, hook := range config.Hooks {
		forEditor := slices.ContainsFunc(hook.Events, func(event desired.Event) bool { return event.Owner != desired.Git })
		if hook.Portable != nil || !forEditor {
			continue
		}
		if path := relativeScript(hook.Run, filepath.Dir(config.File)); path != "" {
			warnings = append(warnings, fmt.Sprintf("The hook %q runs %s, a relative path, which is not found once the agent has changed folder. "+
				"The hook then lets everything through. Use `portable: true` or `script:`, which find it from anywhere.", hook.Name, path))
		}
	}
	return warnings
}

// relativeScript returns the relative path of the program that a command starts with, or of the file in
// dir that is the program's first argument. It returns "" if there is neither.
func relativeScript(text, dir string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return ""
	}
	found, changesFolder := "", false
	syntax.Walk(file, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 || found != "" || changesFolder {
			return true
		}
		changesFolder = call.Args[0].Lit() == "cd"
		for i, word := range call.Args {
			path := plainText(word)
			isRelative := path != "" && !command.IsLocalPath(path) && !strings.HasPrefix(path, "~") && !changesFolder
			isProgram := i == 0 && strings.Contains(path, "/")
			isScript := i > 0 && i < 3 && strings.ContainsAny(path, "./") && strings.Trim(path, "./") != "" && disk.Exists(filepath.Join(dir, path))
			if isRelative && (isProgram || isScript) && found == "" {
				found = path
			}
		}
		return true
	})
	return found
}

// plainText returns a word without its quotes, or "" if the shell has to work out a part of it.
func plainText(word *syntax.Word) string {
	var text strings.Builder
	for _, piece := range command.Pieces(word.Parts, false) {
		if piece.Expansion != nil {
			return ""
		}
		text.WriteString(piece.Text)
	}
	return text.String()
}
