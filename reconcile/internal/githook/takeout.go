package githook

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/git"
	"github.com/x7-code-line/x7/schemas"
)

const whyRemove = "take x7's part out of this git hook"

// takeOut leaves a folder of the draft as it would be had x7 never been there.
func (p *planner) takeOut(f folder) {
	hooks := schemas.GitHookNames()
	for _, name := range p.list(f.dir) {
		// The pre-commit framework and lefthook rename a hook that is in their way.
		if slices.Contains(hooks, strings.TrimSuffix(strings.TrimSuffix(name, ".legacy"), ".old")) {
			p.strip(f, filepath.Join(f.dir, name))
		}
	}
	if f.reach == private {
		p.unwrap(f.dir)
	}
}

func (p *planner) strip(f folder, path string) {
	text := p.text(path)
	if strings.Contains(text, "\x00") {
		return
	}
	rest, found, err := cutBlock(text)
	if err != nil {
		p.fail(fmt.Errorf("%s: %w", path, err))
		return
	}
	if found != nil {
		p.taken[path] = found
		if f.reach == inTree {
			p.noteTeamPart(path)
		}
	}
	fromNPM := false
	if rest = unmask(rest); isShell(rest) {
		rest, fromNPM = withoutNPM(rest)
	}
	switch {
	case found != nil && found.origin == created && isBare(rest), fromNPM && doesNothing(rest):
		p.remove(path, whyRemove)
	case rest != text:
		p.write(path, rest, 0, whyRemove)
	}
}

// isBare reports whether a script is what x7 starts a new one from, in any line ending.
func isBare(script string) bool { return strings.TrimSpace(script) == strings.TrimSpace(shebang) }

// noteTeamPart notes a block that this machine did not add. Without a Record only the index can tell,
// and removal takes any block for its own.
func (p *planner) noteTeamPart(path string) {
	if p.Record.Version > 0 {
		p.team[path] = !slices.Contains(p.Record.Added, p.relative(path))
	} else if p.State != nil {
		p.team[path] = p.stagedWithBlock(path) != ""
	}
}

func (p *planner) stagedWithBlock(path string) string {
	staged, err := git.Staged(p.Machine, p.Repo, path)
	if err != nil {
		p.fail(err)
	}
	if _, found, _ := cutBlock(staged); found == nil {
		return ""
	}
	return staged
}

// keepTeamParts puts back, as it was committed, a teammate's block that this machine has no use for.
func (p *planner) keepTeamParts() {
	for path, theirs := range p.team {
		if !theirs || p.placed[path] {
			continue
		}
		const why = "put back x7's part as it was committed"
		before, staged := p.at(path).Before, p.stagedWithBlock(path)
		rest, committed, _ := cutBlock(staged)
		switch now := p.get(path); {
		case committed == nil:
		case lf(p.taken[path].body) == lf(committed.body):
			p.set(path, before, why)
		case now.Kind == entry.Absent || string(now.Data) == unmask(rest):
			p.write(path, staged, before.Mode, why)
		default:
			p.write(path, insertBlock(string(now.Data), *committed), before.Mode, why)
		}
	}
}

func lf(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
