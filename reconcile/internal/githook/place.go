package githook

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/schemas"
)

const upgradeGit = "upgrade to git 2.54 or later, where x7 needs no hook file"

// A slot is a wanted part, with what was found in the hook that it is for.
type slot struct {
	part   *part
	folder folder // This is the folder whose scripts run today.
	script string // This is the path of the user's own script, which need not exist.
	tool   string // This tool writes the hook. It is "" if none does.
}

// A placementRule says where a part goes in one situation.
type placementRule struct {
	name    string
	applies func(*placer, slot) bool
	place   func(*placer, slot)
}

// placementRules returns the rules in the order in which they are tried. The first that applies decides.
func placementRules() []placementRule {
	return []placementRule{
		{"a shared hooks folder", (*placer).isShared, (*placer).putBesideSharedFolder},
		{"a plain hook of this clone", (*placer).isPlainHook, (*placer).putInScript},
		{"a git with configured hooks", (*placer).suitsConfig, (*placer).putInConfig},
		{"an optional part with no room", (*placer).isOptionalWithoutRoom, (*placer).putInFutureHusky},
		{"a hook of git-lfs", writtenBy(gitLFS), (*placer).refuseLFSHook},
		{"a hook of lefthook", writtenBy(lefthook), (*placer).putInLefthook},
		{"any other hook", func(*placer, slot) bool { return true }, (*placer).putInScript},
	}
}

// placedParts says where a plan's parts went.
type placedParts struct {
	scripts    map[string]bool // These are the paths of the scripts that got a block.
	inConfig   []*part
	inLefthook []*part
}

// A placer gives each wanted part a place, by placementRules.
type placer struct {
	hooks   *repoHooks
	scripts *scriptWriter
	// futureHusky is the folder to which the next `npm install` will turn git's hooks, or nil.
	futureHusky *folder
	placed      placedParts
}

func newPlacer(hooks *repoHooks, scripts *scriptWriter, futureHuskyDir string) *placer {
	p := &placer{hooks: hooks, scripts: scripts, placed: placedParts{scripts: map[string]bool{}}}
	active := hooks.setup.active
	if futureHuskyDir == "" || active.husky {
		return p
	}
	future := folderAt(hooks.repo, futureHuskyDir)
	if future.reach == inTree && future.dir != active.dir {
		future.husky = true
		p.futureHusky = &future
	}
	return p
}

func (p *placer) placeAll(parts map[string]*part) placedParts {
	active := p.hooks.setup.active
	p.leaveHooksToLFS(parts)
	for _, hook := range slices.Sorted(maps.Keys(parts)) {
		if p.hooks.files.err != nil {
			break
		}
		s := slot{part: parts[hook], folder: active}
		if active.reach != shared {
			s.script, s.tool = p.hooks.userScript(active, hook), p.hooks.toolAt(active, hook)
		}
		for _, rule := range placementRules() {
			if rule.applies(p, s) {
				rule.place(p, s)
				break
			}
		}
		p.runAfterOtherHooks(active, s.part)
		if p.futureHusky != nil {
			p.runAfterOtherHooks(*p.futureHusky, s.part)
		}
	}
	if active.reach == private {
		p.scripts.mover.linkNeighbours(active.dir)
	}
	return p.placed
}

// leaveHooksToLFS lets reference-transaction stand in for the hooks that belong to git-lfs.
func (p *placer) leaveHooksToLFS(parts map[string]*part) {
	standIn := cmp.Or(parts["reference-transaction"], &part{hook: "reference-transaction"})
	standIn.replacesPostCommit = leaveToLFS(p.hooks, parts, "post-commit")
	standIn.replacesPrePush = leaveToLFS(p.hooks, parts, "pre-push")
	if !standIn.replacesPostCommit && !standIn.replacesPrePush {
		return
	}
	parts[standIn.hook] = standIn
	if version := p.hooks.gitVersion(); !version.HasTransactionHook() {
		p.scripts.result.warn("%s uses git-lfs, and git %s has no other hook for the notes: run `x7 notes sync` after you push, "+
			"or upgrade to git 2.28 or later", p.hooks.repo.Root, version)
	}
}

// leaveToLFS takes the call of x7 out of a hook that belongs to git-lfs, and reports whether it did.
func leaveToLFS(hooks *repoHooks, parts map[string]*part, hook string) bool {
	wanted, active := parts[hook], hooks.setup.active
	if wanted == nil || !wanted.counts || active.reach == shared {
		return false
	}
	if hooks.toolAt(active, hook) != gitLFS || hooks.gitVersion().HasConfigHooks() {
		return false
	}
	wanted.counts = false
	if len(wanted.declared) == 0 {
		delete(parts, hook)
	}
	return true
}

func writtenBy(tool string) func(*placer, slot) bool {
	return func(_ *placer, s slot) bool { return s.tool == tool }
}

func (p *placer) isShared(s slot) bool { return s.folder.reach == shared }

// isPlainHook reports whether a block in the hook's script is safe from every tool that x7 sees a sign of.
func (p *placer) isPlainHook(s slot) bool {
	if s.folder.reach != private || p.futureHusky != nil || !p.hooks.hasRoom(s.folder, s.part.hook) {
		return false
	}
	// Only a configured hook of x7's can hide the trailer from one of the user's.
	if s.part.writesTrailer() && p.hooks.hasUserConfigHook(s.part.hook) {
		return false
	}
	// The pre-commit framework takes along a block that was there before it.
	hadBlock := p.scripts.removed.blocks[s.script] != nil
	return (s.tool == "" || hadBlock) && !p.hooks.lefthook.isInUse()
}

func (p *placer) suitsConfig(s slot) bool {
	return p.hooks.gitVersion().HasConfigHooks() && !p.belongsInTree(s)
}

// belongsInTree reports whether a part goes into the working tree although git has hooks in its
// configuration: teammates may rely on the block that is there, or would lose a line that it replaces.
func (p *placer) belongsInTree(s slot) bool {
	f := s.folder
	if p.futureHusky != nil {
		f = *p.futureHusky
	}
	path := p.hooks.userScript(f, s.part.hook)
	if f.reach != inTree || !p.hooks.takesBlock(f, path) {
		return false
	}
	script := p.hooks.files.text(path)
	_, replaced := p.scripts.withoutCommandsAlreadyIn(s.part, script)
	// A block beside a configured hook of x7's is only there to run after the script.
	isSecondBlock := s.part.writesTrailer() && !doesNothing(script) && hasConfigHook(p.hooks.repo, s.part.hook)
	hadBlock := p.scripts.removed.blocks[path] != nil && !isSecondBlock
	return hadBlock || switchOff(script, replaced) != script
}

func (p *placer) isOptionalWithoutRoom(s slot) bool {
	return s.part.isOptional() && !p.hooks.hasRoom(s.folder, s.part.hook)
}

func (p *placer) putBesideSharedFolder(s slot) {
	if !p.hooks.gitVersion().HasConfigHooks() {
		p.hooks.files.fail(sharedFolderError(p.hooks))
		return
	}
	rest, _ := p.scripts.withoutCommandsAlreadyIn(s.part, peek(filepath.Join(p.hooks.setup.dir, s.part.hook)))
	p.placed.inConfig = append(p.placed.inConfig, rest)
}

func (p *placer) putInConfig(s slot) {
	rest := p.scripts.takeOverCommands(s.folder, s.script, s.part)
	p.placed.inConfig = append(p.placed.inConfig, rest)
}

func (p *placer) putInScript(s slot) {
	p.putInFutureHusky(s)
	p.addBlock(s.folder, s.script, s.part)
	if s.tool != "" && s.tool != preCommit && p.hooks.files.changed(s.script) {
		p.scripts.result.warn("%s overwrites %s when it installs its hook: run `x7 apply` after that, or %s", s.tool, s.script, upgradeGit)
	}
}

// putInFutureHusky keeps a part running once a husky that package.json names has been installed.
func (p *placer) putInFutureHusky(s slot) {
	future := p.futureHusky
	if future == nil || (s.part.isOptional() && !p.hooks.hasRoom(*future, s.part.hook)) {
		return
	}
	p.addBlock(*future, filepath.Join(future.dir, s.part.hook), s.part)
}

func (p *placer) putInLefthook(s slot) {
	p.putInFutureHusky(s)
	p.placed.inLefthook = append(p.placed.inLefthook, s.part)
	// Until `lefthook install` has written the hook, the part needs a block too.
	if toolThatWrote(p.hooks.files.text(s.script)) != lefthook {
		p.addBlock(s.folder, s.script, s.part)
	}
}

func (p *placer) refuseLFSHook(s slot) {
	p.hooks.files.fail(fmt.Errorf("%s belongs to git-lfs, whose install fails once that hook is edited: %s; "+
		"or take the hook over by writing it with a line of your own, such as a comment, after git-lfs's", s.script, upgradeGit))
}

func (p *placer) addBlock(f folder, path string, part *part) {
	added := p.scripts.addBlock(f, path, part)
	if added {
		p.placed.scripts[path] = true
	}
}

// sharedFolderError says why an older git leaves x7 no place for its hooks, and lists the ways out.
func sharedFolderError(h *repoHooks) error {
	cause := fmt.Sprintf("%s is a link to %s, outside the repository", defaultDir(h.repo), h.setup.dir)
	way := "replace the link with a folder of links to the shared hooks"
	if hooksPath := h.setup.hooksPath; hooksPath != nil {
		cause = fmt.Sprintf("the %s setting core.hooksPath=%q takes git's hooks from a folder that is not this repository's own",
			h.setup.scope, hooksPath.Value)
		way = fmt.Sprintf("run `git config core.hooksPath %s` in the repository, and link the shared hooks that it needs into that folder",
			command.Quote(schemas.POSIX, filepath.ToSlash(defaultDir(h.repo))))
	}
	return fmt.Errorf("%s: %s. x7 never writes there, and git %s has no other place for a hook: %s; or %s; or leave the repository out of `repos`",
		h.repo.Root, cause, h.gitVersion(), upgradeGit, way)
}
