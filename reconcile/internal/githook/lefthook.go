package githook

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/schemas"
	"go.yaml.in/yaml/v3"
)

// Lefthook rewrites its hooks at will, so x7's parts become commands in a file that lefthook's
// configuration for this machine extends.

const jobsFile = "lefthook.yml"

// lefthookFiles returns the configurations of this name that exist, in the order of lefthook's search.
func (p *planner) lefthookFiles(name string) []string {
	paths, known := p.lefthooks[name]
	if known {
		return paths
	}
	for _, extension := range []string{".yml", ".yaml", ".json", ".jsonc", ".toml"} {
		for _, file := range []string{name, "." + name, ".config/" + name} {
			if path := filepath.Join(p.Repo.Root, file+extension); exists(path) {
				paths = append(paths, path)
			}
		}
	}
	p.lefthooks[name] = paths
	return paths
}

// usesLefthook reports whether lefthook is here or on its way, and so may claim any hook.
func (p *planner) usesLefthook() bool {
	return len(p.lefthookFiles("lefthook")) > 0 || strings.Contains(peek(filepath.Join(p.Repo.Root, "package.json")), lefthook)
}

// lefthookNames reports whether `lefthook install` would write this hook.
func (p *planner) lefthookNames(hook string) bool {
	for _, path := range append(p.lefthookFiles("lefthook"), p.lefthookFiles("lefthook-local")...) {
		for line := range strings.Lines(strings.TrimPrefix(peek(path), bom)) {
			if strings.HasPrefix(filepath.Ext(path), ".json") {
				line = strings.TrimSpace(line)
			}
			if rest, ok := strings.CutPrefix(strings.TrimLeft(line, `["'`), hook); ok && strings.IndexAny(rest, `:.]"' `) == 0 {
				return true
			}
		}
	}
	return false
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

// writeJobs gives p.jobs to lefthook, and takes any others away.
func (p *planner) writeJobs() {
	const whyGone = "lefthook no longer runs this for x7"
	dir := ownDir(p.Repo)
	for _, name := range p.list(dir) {
		if name == jobsFile || slices.Contains(schemas.GitHookNames(), name) {
			p.remove(filepath.Join(dir, name), whyGone)
		}
	}
	locals := p.lefthookFiles("lefthook-local")
	for _, path := range locals {
		p.dropBlock(schemas.RealPath(path), whyGone)
	}
	exclude := schemas.RealPath(filepath.Join(p.Repo.CommonDir, "info", "exclude"))
	unchanged := p.text(exclude)
	p.dropBlock(exclude, whyGone)
	if len(p.jobs) == 0 {
		return
	}
	jobs := generated
	for _, part := range p.jobs {
		jobs += job(part.hook)
		p.write(filepath.Join(dir, part.hook), generated+part.shell(p.State.Binary, p.State.Base), 0o644, part.why())
	}
	p.write(filepath.Join(dir, jobsFile), jobs, 0o644, "have lefthook run x7's git hooks")
	local := p.newLocalFile()
	if len(locals) > 0 {
		local = locals[0]
	}
	p.extend(schemas.RealPath(local), p.relative(filepath.Join(dir, jobsFile)))
	ignore := "/" + p.relative(local) + "\n"
	if found := p.taken[exclude]; found != nil && found.body == ignore {
		p.write(exclude, unchanged, 0o644, "")
	} else {
		p.addBlock(exclude, 0, ignore, "keep lefthook's configuration for this machine out of commits")
	}
}

// newLocalFile names the local configuration after the main one, as older lefthooks require.
func (p *planner) newLocalFile() string {
	if mains := p.lefthookFiles("lefthook"); len(mains) > 0 && strings.HasPrefix(filepath.Base(mains[0]), ".") {
		return filepath.Join(p.Repo.Root, ".lefthook-local.yml")
	}
	return filepath.Join(p.Repo.Root, "lefthook-local.yml")
}

func (p *planner) dropBlock(path, why string) {
	rest, found, err := cutBlock(p.text(path))
	switch {
	case err != nil:
		p.fail(fmt.Errorf("%s: %w", path, err))
	case found == nil:
	case found.origin == created && rest == "":
		p.taken[path] = found
		p.remove(path, why)
	default:
		p.taken[path] = found
		p.write(path, rest, 0, why)
	}
}

// addBlock inserts a block after so many lines, and after any BOM.
func (p *planner) addBlock(path string, lines int, body, why string) {
	b, text := block{body: body}, p.text(path)
	if found := p.taken[path]; p.get(path).Kind == entry.Absent || found != nil && found.origin == created {
		b.origin = created
	}
	at := len(text) - len(strings.TrimPrefix(text, bom))
	for range lines {
		at += strings.IndexByte(text[at:], '\n') + 1
	}
	p.write(path, text[:at]+b.String()+text[at:], 0o644, why)
}

// extend adds a file to the `extends` of lefthook's local configuration, unless the user has.
func (p *planner) extend(path, jobs string) {
	const why = "have lefthook run x7's git hooks"
	text, quoted := p.text(path), strconv.Quote(jobs)
	if strings.Contains(text, jobs) {
		return
	}
	switch filepath.Ext(path) {
	case ".toml":
		if !strings.Contains(text, "extends") {
			p.addBlock(path, 0, "extends = ["+quoted+"]\n", why)
			return
		}
	case ".json", ".jsonc":
	default:
		var document yaml.Node
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			p.fail(fmt.Errorf("%s: %w", path, err))
			return
		}
		if lines, lead, ok := extendsPlace(text, &document); ok {
			p.addBlock(path, lines, lead+quoted+"\n", why)
			return
		}
	}
	p.fail(fmt.Errorf("%s: x7 cannot add to this form of lefthook's configuration: add %s to its `extends` list yourself, or %s",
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
