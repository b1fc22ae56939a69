package githook

import (
	"path/filepath"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/schemas"
)

const (
	generatedHeader = "# Written by `x7 apply`, which undoes any edit.\n"
	includeLine     = "path = x7-hooks/config"
	// configPrefix starts the names of x7's hooks in git's configuration.
	configPrefix = "x7-"
)

// writeConfigHooks declares parts in a file of x7's own, which the repository's configuration includes.
func writeConfigHooks(files *draft, request Request, parts []*part) {
	var hooks strings.Builder
	for _, part := range parts {
		if body := part.shell(request.State.Binary, request.State.Base); body != "" {
			// Git appends the hook's arguments to the command, where the colon takes them.
			value := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(body + ":")
			hooks.WriteString(configSection(part.hook) + "\n\tevent = " + part.hook + "\n\tcommand = \"" + value + "\"\n")
		}
	}
	own, config := filepath.Join(ownDir(request.Repo), "config"), schemas.RealPath(filepath.Join(request.Repo.CommonDir, "config"))
	without := withoutInclude(files.text(config))
	if hooks.Len() == 0 {
		if files.get(own).Kind != entry.Absent {
			files.remove(own, "x7 has no hooks in git's configuration")
		}
		if without != files.text(config) {
			files.write(config, without, 0, "stop including x7's git hooks")
		}
		return
	}
	files.write(own, generatedHeader+hooks.String(), 0o644, "git hooks, declared in git's configuration so that no other tool's are touched")
	if without == files.text(config) {
		// The include goes at the start, because git adds to the end, and x7's hooks are to run first.
		rest := strings.TrimPrefix(without, bom)
		files.write(config, without[:len(without)-len(rest)]+"[include]\n\t"+includeLine+"\n"+rest, 0o644, "include x7's git hooks")
	}
}

func configSection(hook string) string { return `[hook "` + configPrefix + hook + `"]` }

// hasConfigHook reports whether an earlier apply declared this hook in git's configuration.
func hasConfigHook(repo schemas.Repository, hook string) bool {
	return strings.Contains(peek(filepath.Join(ownDir(repo), "config")), configSection(hook))
}

// withoutInclude takes x7's line out of a git configuration. Its section goes too, unless
// `git config` has added to it.
func withoutInclude(config string) string {
	for {
		before, after, found := cutLine(config, includeLine)
		if !found {
			return config
		}
		head := strings.TrimRight(before, " \t\r\n")
		if strings.HasSuffix(head, "[include]") && startsWithSection(after) {
			before = strings.TrimRight(strings.TrimSuffix(head, "[include]"), " \t")
		}
		config = before + after
	}
}

// cutLine returns what is around the first line that reads wanted, whatever its indentation.
func cutLine(text, wanted string) (before, after string, found bool) {
	at := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == wanted {
			return text[:at], text[at+len(line):], true
		}
		at += len(line)
	}
	return text, "", false
}

func startsWithSection(config string) bool {
	for line := range strings.Lines(config) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' && line[0] != ';' {
			return line[0] == '['
		}
	}
	return true
}
