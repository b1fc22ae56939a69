package diagnosis

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/program"
	"github.com/x7-code-line/x7/schemas"
)

// obstacle is why a call would not start. The cause is a sentence without its full stop.
type obstacle struct{ code, cause, fix string }

func checkCall(m schemas.Machine, call programCall) obstacle {
	m.Dir = call.dir
	name := call.words[0]
	if name.splits && !strings.Contains(name.written, "/") {
		return obstacle{} // The variable holds a whole command.
	}
	var found obstacle
	if strings.ContainsAny(name.value, "/"+string(filepath.Separator)) {
		found = checkFile(m, name, true)
	} else {
		found = checkOnPath(m, name.value)
	}
	if script, ok := scriptOf(call.words); ok && (found.code == "" || found.code == finding.InteractivePath) {
		if missing := checkFile(m, script, false); missing.code != "" {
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
func checkFile(m schemas.Machine, name word, executed bool) obstacle {
	if name.splits {
		return obstacle{finding.CannotStart, fmt.Sprintf("The path %.200s holds a space here, at which the shell splits it", name.written), "Put it in double quotes."}
	}
	path := resolveFrom(m.Dir, name.value)
	if _, found := program.Find(m, path); m.OS == "windows" && (found || disk.Exists(path) || strings.HasPrefix(name.value, "/")) {
		return obstacle{} // Git Bash has its own meaning for a path that starts with /.
	}
	info, err := os.Stat(path)
	switch {
	case err != nil && !filepath.IsAbs(name.value):
		return obstacle{finding.MissingProgram, fmt.Sprintf("There is no %.200s in %s, where the hook starts", name.written, m.Dir), "Correct the path, or restore the file."}
	case err != nil && strings.HasPrefix(path, filepath.Join(m.Home, ".x7", "bin", "x7")):
		return obstacle{finding.Launcher, "Hooks here call x7's launcher, ~/.x7/bin/x7, which leads to no x7", "Run `x7 apply`."}
	case err != nil:
		return obstacle{finding.MissingProgram, fmt.Sprintf("The file %.200s does not exist", name.written), "Correct the path, or restore the file."}
	case !executed:
		return obstacle{}
	case !info.Mode().IsRegular() || info.Mode()&0o111 == 0:
		return obstacle{finding.CannotStart, fmt.Sprintf("%.200s is not an executable file", name.written), "Run `chmod +x` on it."}
	}
	return checkInterpreter(m, path, name.written)
}

// checkInterpreter judges the #! line of an executable regular file.
func checkInterpreter(m schemas.Machine, path, name string) obstacle {
	file, err := os.Open(path)
	if err != nil {
		return obstacle{} // A binary need not be readable.
	}
	defer func() { _ = file.Close() }()
	line, _ := bufio.NewReader(io.LimitReader(file, 256)).ReadString('\n')
	rest, isScript := strings.CutPrefix(line, "#!")
	words := strings.Fields(rest)
	switch {
	case !isScript || len(words) == 0 || m.OS == "windows":
		return obstacle{}
	case strings.HasSuffix(line, "\r\n"):
		return obstacle{finding.CannotStart, fmt.Sprintf("%.200s has CRLF line ends, which spoil its #! line", name),
			"Save it with LF line ends, and set eol=lf for it in .gitattributes."}
	case filepath.Base(words[0]) == "env" && len(words) > 1 && !strings.HasPrefix(words[1], "-") && !strings.Contains(words[1], "="):
		words = words[1:]
	}
	if _, found := program.Find(m, words[0]); !found {
		return obstacle{finding.MissingProgram, fmt.Sprintf("%.200s needs %s, which is not to be found", name, words[0]), "Install it, or correct the #! line."}
	}
	return obstacle{}
}

// systemPath is what a program can count on when no shell's start-up file has run.
const systemPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/run/current-system/sw/bin"

// shellPath lists, from the home folder, where installers put programs and then edit a start-up file.
const shellPath = `.local/bin bin .cargo/bin go/bin .bun/bin .deno/bin .volta/bin .nvm/versions/node/*/bin .pyenv/shims .rbenv/shims .asdf/shims
.local/share/mise/shims .local/share/pnpm .npm-global/bin`

func checkOnPath(m schemas.Machine, name string) obstacle {
	const fix = "Name it by its full path, or link it into /usr/local/bin."
	path, found := program.Find(m, name)
	if !found {
		for _, pattern := range strings.Fields(shellPath) {
			dirs, _ := filepath.Glob(filepath.Join(m.Home, pattern)) // This finds nothing if the home folder's name is a bad pattern.
			for _, dir := range dirs {
				if candidate, found := program.Find(m, filepath.Join(dir, name)); found {
					path = candidate
				}
			}
		}
		cause := fmt.Sprintf("The program %.200q is not on PATH", name)
		if path != "" {
			return obstacle{finding.MissingProgram, fmt.Sprintf("%s; it is in %s, which only an interactive shell may add", cause, filepath.Dir(path)), fix}
		}
		return obstacle{finding.MissingProgram, cause, "Install it, or name it by its full path."}
	}
	m.Env = []string{"PATH=" + systemPath}
	if _, everywhere := program.Find(m, name); everywhere || m.OS == "windows" {
		return obstacle{}
	}
	return obstacle{finding.InteractivePath, fmt.Sprintf("The program %q is in %s, which may be only on an interactive shell's PATH: an editor that is started from the desktop will not find it",
		name, filepath.Dir(path)), fix}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
