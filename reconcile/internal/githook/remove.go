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

// removedBlocks are the blocks that a plan found and took out, by the path of their script.
type removedBlocks struct {
	blocks   map[string]*block
	fromTeam map[string]bool // These blocks came with a commit, and were not added by this machine.
}

// A remover takes x7's parts out of the hook scripts.
type remover struct {
	request Request
	files   *draft
	mover   *hookMover
	removed removedBlocks
}

func newRemover(request Request, hooks *repoHooks, mover *hookMover) *remover {
	removed := removedBlocks{blocks: map[string]*block{}, fromTeam: map[string]bool{}}
	return &remover{request: request, files: hooks.files, mover: mover, removed: removed}
}

// cleanFolder leaves a folder of the draft as it would be had x7 never been there.
func (r *remover) cleanFolder(f folder) {
	for _, name := range r.files.list(f.dir) {
		// A tool renames a hook that is in its way, by adding a suffix. The sorted list has the tool's own hook first.
		hook, suffix, isRenamed := strings.Cut(name, ".")
		if !slices.Contains(schemas.GitHookNames(), hook) || suffix == "sample" {
			continue
		}
		path, successor := filepath.Join(f.dir, name), filepath.Join(f.dir, hook)
		switch {
		case !isRenamed:
			r.cleanScript(f, path, false)
		case suffix == "legacy" || suffix == "old" || strings.Contains(peek(successor), "."+suffix):
			r.cleanScript(f, path, r.mayCallRenamedHook(successor))
		}
	}
	if f.reach == private {
		r.mover.moveAllBack(f.dir)
	}
}

// mayCallRenamedHook reports whether the hook at path could fail without the hook that it displaced.
// Lefthook never calls that hook, and the pre-commit framework first checks that it exists.
func (r *remover) mayCallRenamedHook(path string) bool {
	tool := toolThatWrote(r.files.text(path))
	return r.files.get(path).Kind != entry.Absent && tool != lefthook && tool != preCommit
}

// cleanScript takes x7's block and x7-code-line's lines out of a script. It deletes a script that was
// only there for them, unless another hook may call it.
func (r *remover) cleanScript(f folder, path string, mayBeCalled bool) {
	text := r.files.text(path)
	if strings.Contains(text, "\x00") {
		return
	}
	rest, found, err := cutBlock(text)
	if err != nil {
		r.files.fail(fmt.Errorf("%s: %w", path, err))
		return
	}
	if found != nil {
		r.removed.blocks[path] = found
		r.removed.fromTeam[path] = f.reach == inTree && r.isFromTeam(path)
	}
	rest = switchBackOn(rest)
	hadLegacyLines := false
	if isShell(rest) {
		rest, hadLegacyLines = withoutLegacyLines(rest)
	}
	wasOnlyForX7 := (found.createdFile() && isOnlyShebang(rest)) || (hadLegacyLines && doesNothing(rest))
	switch {
	case wasOnlyForX7 && !mayBeCalled:
		r.files.remove(path, whyRemove)
	case rest != text:
		r.files.write(path, rest, 0, whyRemove)
	}
}

// isOnlyShebang reports whether a script is what x7 starts a new one from, in any line ending.
func isOnlyShebang(script string) bool {
	return strings.TrimSpace(script) == strings.TrimSpace(shebang)
}

// isFromTeam reports whether someone else added the block in a script of the working tree. Without a
// Record only the index can tell, and `destroy` takes any block for this machine's.
func (r *remover) isFromTeam(path string) bool {
	if record := r.request.Record; record.Version > 0 {
		return !slices.Contains(record.Added, fromRoot(r.request.Repo, path))
	}
	return r.request.State != nil && r.stagedWithBlock(path) != ""
}

// stagedWithBlock returns a script as the index has it, or "" if that version has no block.
func (r *remover) stagedWithBlock(path string) string {
	staged, err := git.Staged(r.request.Machine, r.request.Repo, path)
	if err != nil {
		r.files.fail(err)
	}
	if _, found, _ := cutBlock(staged); found == nil {
		return ""
	}
	return staged
}

// restoreTeamBlocks puts a teammate's block back as it was committed, in each script that got no new one.
func (r *remover) restoreTeamBlocks(hasNewBlock map[string]bool) {
	const why = "put back x7's part as it was committed"
	for path, fromTeam := range r.removed.fromTeam {
		if !fromTeam || hasNewBlock[path] {
			continue
		}
		before, now, staged := r.files.at(path).Before, r.files.get(path), r.stagedWithBlock(path)
		rest, committed, _ := cutBlock(staged)
		switch {
		case committed == nil:
		case withLF(r.removed.blocks[path].body) == withLF(committed.body):
			r.files.set(path, before, why)
		case now.Kind == entry.Absent || string(now.Data) == switchBackOn(rest):
			r.files.write(path, staged, before.Mode, why)
		default:
			r.files.write(path, insertBlock(string(now.Data), *committed), before.Mode, why)
		}
	}
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
