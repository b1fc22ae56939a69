package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/schemas"
)

const maxNameLength = 40

// named gives a declaration the name of the script that it runs, or else of its first program and its first event.
func named(config schemas.HookConfig) desired.NewHook {
	script, program := scriptAndProgram(config.Run)
	event := config.Events[0][strings.Index(config.Events[0], ":")+1:]
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(cmp.Or(script, program+" "+event)), isSeparator)
	name := []rune(strings.Join(words, "-"))
	return desired.NewHook{Name: cmp.Or(string(name[:min(len(name), maxNameLength)]), "hook"), Config: config}
}

// scriptAndProgram returns, without folder or extension, the first script that a command names and the
// first program that it runs. Either may be "".
func scriptAndProgram(command string) (script, program string) {
	scriptExtensions := []string{".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".ps1", ".cmd", ".bat"}
	endsStep := func(r rune) bool { return strings.ContainsRune(";|&()\n", r) }
	for step := range strings.FieldsFuncSeq(strings.ReplaceAll(command, `\`, "/"), endsStep) {
		for i, word := range strings.Fields(step) {
			file := path.Base(strings.Trim(word, `"'`))
			extension := path.Ext(file)
			isScript := slices.Contains(scriptExtensions, extension) || (i == 0 && strings.Contains(word, "/"))
			if isScript && !strings.Contains(file, "*") {
				return strings.TrimSuffix(file, extension), program
			}
			if i == 0 && program == "" && word != "cd" && !strings.ContainsAny(word, `="'$`) {
				program = file
			}
		}
	}
	return "", program
}
