package diagnosis

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/finding"
	"github.com/x7-code-line/x7/reconcile/internal/program"
	"github.com/x7-code-line/x7/reconcile/internal/survey"
	"github.com/x7-code-line/x7/schemas"
)

func (e *examiner) checkCommand(h *survey.Hook) {
	at, launch := h.Field("command"), e.Launch(h)
	if strings.TrimSpace(h.Command) == "" {
		e.Report(h, at, finding.EmptyCommand, finding.Error, "The command is empty, so the hook does nothing.", "Write a command, or remove the handler.")
		return
	}
	calls := e.callsOf(h, launch)
	for _, c := range calls {
		if flaw := e.checkCall(launch.Machine, c); flaw.code != "" {
			severity, effect := finding.Error, ""
			if c.guarded || flaw.code == finding.InteractivePath {
				severity = finding.Warning
			} else if exchange, _ := e.Exchange(h); e.Conduct.Process.AnyStatus && exchange.Blocked != "" {
				effect = fmt.Sprintf(" %s takes the shell's complaint for a refusal, so this blocks every %s.", e.Editor.Title, h.Event)
			}
			e.Report(h, at, flaw.code, severity, flaw.cause+"."+effect, flaw.fix)
			break
		}
	}
	e.checkRelative(h, calls)
}

// callsOf returns what a hook is sure to start, and reports what its shell would trip over.
func (e *examiner) callsOf(h *survey.Hook, launch survey.Launch) []call {
	at := h.Field("command")
	if launch.Direct || launch.Shell != schemas.POSIX {
		texts := append([]string{launch.Command}, launch.Args...)
		if !launch.Direct {
			// Of PowerShell and cmd, only a command of bare words that starts with a file's name is judged.
			if texts = strings.Fields(launch.Command); strings.ContainsAny(launch.Command, "$%&|;(){}'\"`") || filepath.Ext(texts[0]) == "" {
				return nil
			}
		}
		c := call{dir: launch.Machine.Dir}
		for _, text := range texts {
			c.words = append(c.words, word{written: text, value: text, known: !strings.Contains(text, "${")})
		}
		return slices.DeleteFunc([]call{c}, func(c call) bool { return !c.words[0].known })
	}
	calls, variables, err := readCalls(launch.Machine, launch.Command)
	if shell := filepath.Base(launch.POSIXShell); err != nil && slices.Contains([]string{"sh", "bash", "dash"}, shell) {
		e.Report(h, at, finding.BadSyntax, finding.Warning, fmt.Sprintf("The command does not look valid to %s: %v.", shell, err),
			"Correct its quoting, or move it into a script.")
	}
	for _, other := range schemas.Editors() {
		for _, name := range other.Conduct().Process.Variables {
			if slices.Contains(variables, name) && launch.Machine.Getenv(name) == "" {
				e.Report(h, at, finding.UnsetVariable, finding.Warning, fmt.Sprintf("The command uses $%s, which %s does not set.", name, e.Editor.Title),
					"Use "+e.projectWord()+".")
				return calls
			}
		}
	}
	return calls
}

// projectWord returns how a command names the project's folder.
func (e *examiner) projectWord() string {
	if names := e.Conduct.Process.Variables; len(names) > 0 {
		return `"$` + names[0] + `"`
	}
	return `"$(git rev-parse --show-toplevel)"`
}

// checkRelative warns of a path into the editor's own folder, where hooks do not always start beside it.
func (e *examiner) checkRelative(h *survey.Hook, calls []call) {
	inUserDir := e.Conduct.Process.UserDirIsCwd && h.Source.Scope == survey.User
	if !e.Conduct.Process.Wanders && !inUserDir && h.Source.Scope != survey.User {
		return
	}
	if _, isX7 := command.Recognise(h.Command); isX7 {
		return // x7 run looks for its script in the folders above
	}
	for _, c := range calls {
		for _, w := range c.words {
			if strings.HasPrefix(strings.TrimPrefix(filepath.ToSlash(w.value), "./"), e.Editor.Files.Dir+"/") && !c.moved {
				start := e.projectWord()
				if h.Source.Scope == survey.User {
					start = `"$HOME"`
				}
				e.Report(h, h.Field("command"), finding.RelativePath, finding.Warning,
					fmt.Sprintf("The path %.200s is relative, and %s does not always start a hook in the folder that holds %s.", w.written, e.Editor.Title, e.Editor.Files.Dir),
					"Start the path with "+start+".")
				return
			}
		}
	}
}

// flaw is why a call would not start. The cause is a sentence without its full stop.
type flaw struct{ code, cause, fix string }

func (e *examiner) checkCall(m schemas.Machine, c call) flaw {
	m.Dir = c.dir
	name := c.words[0]
	if name.splits && !strings.Contains(name.written, "/") {
		return flaw{} // a variable that holds a whole command
	}
	var found flaw
	if strings.ContainsAny(name.value, "/"+string(filepath.Separator)) {
		found = checkFile(m, name, true)
	} else {
		found = e.checkOnPath(m, name.value)
	}
	if script, ok := scriptOf(c.words); ok && (found.code == "" || found.code == finding.InteractivePath) {
		if missing := checkFile(m, script, false); missing.code != "" {
			delete(e.offPath, name.value)
			return missing
		}
	}
	return found
}

// scriptOf returns the file that an interpreter is asked to run.
func scriptOf(words []word) (word, bool) {
	switch strings.TrimSuffix(filepath.Base(words[0].value), ".exe") {
	case "sh", "bash", "zsh", "dash", "python", "python3", "ruby", "perl", "node":
		words = words[1:]
	case "pwsh", "powershell":
		words = words[1+slices.IndexFunc(words, func(w word) bool { return strings.EqualFold(w.value, "-File") }):]
	default:
		return word{}, false
	}
	// Without an extension, node and python may complete the name, and bash looks on PATH.
	if len(words) == 0 || strings.HasPrefix(words[0].value, "-") || !slices.Contains(strings.Fields(".sh .bash .zsh .py .rb .pl .js .mjs .cjs .ts .ps1"), filepath.Ext(words[0].value)) {
		return word{}, false
	}
	return words[0], words[0].known || words[0].splits
}

// checkFile judges a program or script that is named by its path.
func checkFile(m schemas.Machine, name word, executed bool) flaw {
	if name.splits {
		return flaw{finding.CannotStart, fmt.Sprintf("The path %.200s holds a space here, at which the shell splits it", name.written), "Put it in double quotes."}
	}
	path := from(m.Dir, name.value)
	if _, found := program.Find(m, path); m.OS == "windows" && (found || disk.Exists(path) || strings.HasPrefix(name.value, "/")) {
		return flaw{} // Git Bash has its own meaning for a path from /
	}
	info, err := os.Stat(path)
	switch {
	case err != nil && !filepath.IsAbs(name.value):
		return flaw{finding.MissingProgram, fmt.Sprintf("There is no %.200s in %s, where the hook starts", name.written, m.Dir), "Correct the path, or restore the file."}
	case err != nil && strings.HasPrefix(path, filepath.Join(m.Home, ".x7", "bin")):
		return flaw{finding.MissingProgram, fmt.Sprintf("The launcher %s leads to no x7", name.written), "Run `x7 apply`."}
	case err != nil:
		return flaw{finding.MissingProgram, fmt.Sprintf("The file %.200s does not exist", name.written), "Correct the path, or restore the file."}
	case !executed:
		return flaw{}
	case !info.Mode().IsRegular() || info.Mode()&0o111 == 0:
		return flaw{finding.CannotStart, fmt.Sprintf("%.200s is not an executable file", name.written), "Run `chmod +x` on it."}
	}
	return checkInterpreter(m, path, name.written)
}

// checkInterpreter judges the #! line of an executable regular file.
func checkInterpreter(m schemas.Machine, path, name string) flaw {
	file, err := os.Open(path)
	if err != nil {
		return flaw{} // a binary need not be readable
	}
	defer func() { _ = file.Close() }()
	line, _ := bufio.NewReader(io.LimitReader(file, 256)).ReadString('\n')
	rest, isScript := strings.CutPrefix(line, "#!")
	words := strings.Fields(rest)
	switch {
	case !isScript || len(words) == 0 || m.OS == "windows":
		return flaw{}
	case strings.HasSuffix(line, "\r\n"):
		return flaw{finding.CannotStart, fmt.Sprintf("%.200s has CRLF line ends, which spoil its #! line", name),
			"Save it with LF line ends, and set eol=lf for it in .gitattributes."}
	case filepath.Base(words[0]) == "env" && len(words) > 1 && !strings.HasPrefix(words[1], "-") && !strings.Contains(words[1], "="):
		words = words[1:]
	}
	if _, found := program.Find(m, words[0]); !found {
		return flaw{finding.MissingProgram, fmt.Sprintf("%.200s needs %s, which is not to be found", name, words[0]), "Install it, or correct the #! line."}
	}
	return flaw{}
}

// systemPath is what a program can count on when no shell's start-up file has run.
const systemPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/run/current-system/sw/bin"

// shellPath lists, from the home folder, where installers put programs and then edit a start-up file.
const shellPath = `.local/bin bin .cargo/bin go/bin .bun/bin .deno/bin .volta/bin .nvm/versions/node/*/bin .pyenv/shims .rbenv/shims .asdf/shims
.local/share/mise/shims .local/share/pnpm .npm-global/bin`

func (e *examiner) checkOnPath(m schemas.Machine, name string) flaw {
	const fix = "Name it by its full path, or link it into /usr/local/bin."
	path, found := program.Find(m, name)
	if !found {
		for _, pattern := range strings.Fields(shellPath) {
			dirs, _ := filepath.Glob(filepath.Join(m.Home, pattern)) // a home with a bad pattern in its name has none
			for _, dir := range dirs {
				if candidate, found := program.Find(m, filepath.Join(dir, name)); found {
					path = candidate
				}
			}
		}
		cause := fmt.Sprintf("The program %.200q is not on PATH", name)
		if path != "" {
			return flaw{finding.MissingProgram, fmt.Sprintf("%s; it is in %s, which only an interactive shell may add", cause, filepath.Dir(path)), fix}
		}
		return flaw{finding.MissingProgram, cause, "Install it, or name it by its full path."}
	}
	m.Env = []string{"PATH=" + systemPath}
	if _, everywhere := program.Find(m, name); everywhere || m.OS == "windows" || e.offPath[name] {
		return flaw{}
	}
	e.offPath[name] = true
	return flaw{finding.InteractivePath, fmt.Sprintf("The program %q is in %s, which may be only on an interactive shell's PATH: %s will not find it if started from the desktop",
		name, filepath.Dir(path), e.Editor.Title), fix}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
