package githook

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/schemas"
	"go.yaml.in/yaml/v3"
)

const jobsFile = "lefthook.yml"

// A lefthookWriter has lefthook run x7's parts. Lefthook rewrites its hooks at will, so the parts become
// commands in a file that lefthook's configuration for this machine extends.
type lefthookWriter struct {
	repo    schemas.Repository
	state   *desired.State
	configs lefthookConfigs
	files   *draft
	removed map[string]*block // These are the blocks that removeBlock took out, by path.
}

func newLefthookWriter(hooks *repoHooks, state *desired.State) *lefthookWriter {
	return &lefthookWriter{repo: hooks.repo, state: state, configs: hooks.lefthook, files: hooks.files, removed: map[string]*block{}}
}

// job returns the YAML by which lefthook runs the script of a part. Lefthook pastes a hook's
// arguments into a command unquoted, and leaves {N} for one that is missing, so they are read as lines.
func job(hook string) string {
	run := "run: |"
	if hook == "pre-commit" || hook == "pre-push" {
		// Unless a command has files of its own, lefthook skips it when none is staged or pushed.
		// They must be plain files under the root.
		run = "files: test -f .git && echo .git || echo .git/HEAD\n      run: |\n        : {files}"
	}
	return hook + `:
  commands:
    x7:
      priority: 1
      use_stdin: ` + strconv.FormatBool(hasInput(hook)) + `
      ` + run + `
        while IFS= read -r word; do case $word in '{'?'}') ;; *) set -- "$@" "$word" ;; esac; done <<'X7_ARGUMENTS'
        {1}
        {2}
        {3}
        X7_ARGUMENTS
        exec /bin/sh "$(git rev-parse --git-common-dir)/x7-hooks/` + hook + `" "$@"
`
}

// write gives parts to lefthook, and takes any others away.
func (w *lefthookWriter) write(parts []*part) {
	const whyGone = "lefthook no longer runs this for x7"
	dir := ownDir(w.repo)
	for _, name := range w.files.list(dir) {
		if name == jobsFile || slices.Contains(schemas.GitHookNames(), name) {
			w.files.remove(filepath.Join(dir, name), whyGone)
		}
	}
	for _, path := range w.configs.local {
		w.removeBlock(schemas.RealPath(path), whyGone)
	}
	exclude := schemas.RealPath(filepath.Join(w.repo.CommonDir, "info", "exclude"))
	unchanged := w.files.text(exclude)
	w.removeBlock(exclude, whyGone)
	if len(parts) == 0 {
		return
	}
	jobs := generatedHeader
	for _, part := range parts {
		jobs += job(part.hook)
		w.files.write(filepath.Join(dir, part.hook), generatedHeader+part.shell(w.state.Binary, w.state.Base), 0o644, part.why())
	}
	w.files.write(filepath.Join(dir, jobsFile), jobs, 0o644, "have lefthook run x7's git hooks")
	local := w.configs.localFile()
	w.extend(schemas.RealPath(local), fromRoot(w.repo, filepath.Join(dir, jobsFile)))
	ignore := "/" + fromRoot(w.repo, local) + "\n"
	if found := w.removed[exclude]; found != nil && found.body == ignore {
		w.files.write(exclude, unchanged, 0o644, "")
	} else {
		w.addBlock(exclude, 0, ignore, "keep lefthook's configuration for this machine out of commits")
	}
}

func (w *lefthookWriter) removeBlock(path, why string) {
	rest, found, err := cutBlock(w.files.text(path))
	switch {
	case err != nil:
		w.files.fail(fmt.Errorf("%s: %w", path, err))
	case found == nil:
	case found.createdFile() && rest == "":
		w.removed[path] = found
		w.files.remove(path, why)
	default:
		w.removed[path] = found
		w.files.write(path, rest, 0, why)
	}
}

// addBlock inserts a block after so many lines, and after any BOM.
func (w *lefthookWriter) addBlock(path string, lines int, body, why string) {
	b, text := block{body: body}, w.files.text(path)
	if w.files.get(path).Kind == entry.Absent || w.removed[path].createdFile() {
		b.insertion = createdFile
	}
	at := len(text) - len(strings.TrimPrefix(text, bom))
	for range lines {
		at += strings.IndexByte(text[at:], '\n') + 1
	}
	w.files.write(path, text[:at]+b.String()+text[at:], 0o644, why)
}

// extend adds a file to the `extends` of lefthook's local configuration, unless the user has.
func (w *lefthookWriter) extend(path, jobs string) {
	const why = "have lefthook run x7's git hooks"
	text, quoted := w.files.text(path), strconv.Quote(jobs)
	if strings.Contains(text, jobs) {
		return
	}
	switch filepath.Ext(path) {
	case ".toml":
		if !strings.Contains(text, "extends") {
			w.addBlock(path, 0, "extends = ["+quoted+"]\n", why)
			return
		}
	case ".json", ".jsonc":
	default:
		var document yaml.Node
		err := yaml.Unmarshal([]byte(text), &document)
		if err != nil {
			w.files.fail(fmt.Errorf("%s: %w", path, err))
			return
		}
		if lines, lead, ok := extendsPlace(text, &document); ok {
			w.addBlock(path, lines, lead+quoted+"\n", why)
			return
		}
	}
	w.files.fail(fmt.Errorf("%s: x7 cannot add to this form of lefthook's configuration: add %s to its `extends` list yourself, or %s",
		path, quoted, upgradeGit))
}

// extendsPlace returns after how many lines an item of `extends` can go, and the text that leads up to it.
func extendsPlace(text string, document *yaml.Node) (lines int, lead string, ok bool) {
	if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
		for number, line := range strings.SplitAfter(text, "\n") {
			if strings.HasPrefix(line, "---") && strings.HasSuffix(line, "\n") {
				lines = number + 1
			}
		}
		return lines, "extends:\n  - ", true
	}
	top := document.Content[0]
	if top.Kind != yaml.MappingNode || top.Style&yaml.FlowStyle != 0 {
		return 0, "", false
	}
	for pair := range slices.Chunk(top.Content, 2) {
		if key, list := pair[0], pair[1]; key.Value == "extends" {
			return key.Line, strings.Repeat(" ", list.Column-1) + "- ", list.Kind == yaml.SequenceNode && list.Style == 0 && list.Anchor == ""
		}
	}
	indent := strings.Repeat(" ", top.Column-1)
	return top.Line - 1, indent + "extends:\n" + indent + "  - ", true
}
