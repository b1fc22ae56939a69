package githook

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/schemas"
)

// A hook that cannot take a block moves to a folder beside its own, and a script of x7's calls it
// there. It keeps its name and its depth, so that $0 and a relative link mean what they did, and it
// finds a link to each of its former neighbours.

func keptDir(dir string) string { return dir + ".x7" }

// keptWords returns the shell word for a kept hook, whose name is given as it reads in double quotes.
func keptWords(dir, name string) string {
	return `"${0%/*}"/` + command.Quote(schemas.POSIX, "../"+filepath.Base(keptDir(dir))) + `/"` + name + `"`
}

// handOver is the script that runs a kept hook. It lies outside x7's block: with lines added, it is
// the user's script, and still needs the call. One that other hooks link to goes by the name it is run as.
func handOver(dir, name string, linkedTo bool) string {
	kept := keptWords(dir, name)
	if linkedTo {
		kept = keptWords(dir, "${0##*/}")
	}
	return shebang + keptComment(name) + "[ ! -x " + kept + " ] || " + kept + " \"$@\" || exit\n"
}

func keptComment(name string) string {
	return "# x7 moved the hook " + name + " from here, and `x7 destroy` moves it back.\n"
}

// wrap moves the hook at path away, and leaves a shell script that runs it.
func (p *planner) wrap(path string) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	hook, kept := p.get(path), filepath.Join(keptDir(dir), name)
	if hook.Kind == opaque {
		p.remove(path, "") // refuses, naming the hook
		return
	}
	if there := p.get(kept); there.Kind != entry.Absent && !isMirror(dir, name, there) {
		p.fail(fmt.Errorf("%s is in the way of moving %s there: keep the one that you need, and delete the other", kept, path))
		return
	}
	p.set(kept, hook, "keep the "+name+" hook here, where x7's calls it")
	script := entry.Entry{Kind: entry.File, Mode: 0o755, Data: []byte(handOver(dir, name, p.linkedTo(path)))}
	if before := p.at(path).Before; p.taken[path] != nil && p.runnable(before) {
		script.Mode = before.Mode
	}
	p.set(path, script, "")
}

// mirror links to everything in dir from the folder of kept hooks, if there are any.
func (p *planner) mirror(dir string) {
	if p.Machine.OS == "windows" { // a link takes a privilege there
		return
	}
	hooks := schemas.GitHookNames()
	if !slices.ContainsFunc(p.names(keptDir(dir)), func(name string) bool {
		return slices.Contains(hooks, strings.TrimSuffix(name, ".legacy"))
	}) {
		return
	}
	for _, name := range p.names(dir) {
		path, link := filepath.Join(dir, name), filepath.Join(keptDir(dir), name)
		if strings.HasSuffix(name, ".sample") || p.get(link).Kind != entry.Absent {
			continue
		}
		target := "../" + filepath.Base(dir) + "/" + name
		if slices.Contains(hooks, name) {
			_, found, _ := cutBlock(p.text(path))
			if found = cmp.Or(found, p.taken[path]); found != nil && found.origin == created {
				continue // the moved hooks never knew it
			}
			if neighbour := p.linkedNeighbour(path); neighbour != "" {
				target = "../" + filepath.Base(keptDir(dir)) + "/" + neighbour
			}
		}
		p.set(link, entry.Entry{Kind: entry.Link, Target: target}, "let the moved hooks find "+name)
	}
}

func isMirror(dir, name string, e entry.Entry) bool {
	target := filepath.ToSlash(e.Target)
	return target == "../"+filepath.Base(dir)+"/"+name || strings.HasPrefix(target, "../"+filepath.Base(keptDir(dir))+"/")
}

// linkedNeighbour returns the name of the file in the same folder that path is a link to, or "".
func (p *planner) linkedNeighbour(path string) string {
	e := p.get(path)
	if e.Kind != entry.Link {
		return ""
	}
	target := e.Target
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(path), target)
	}
	if schemas.RealPath(filepath.Dir(target)) != filepath.Dir(path) {
		return ""
	}
	return filepath.Base(target)
}

// linkedTo reports whether the file at path is also run as another hook.
func (p *planner) linkedTo(path string) bool {
	dir, hooks := filepath.Dir(path), schemas.GitHookNames()
	for _, in := range []string{dir, keptDir(dir)} {
		for _, name := range p.names(in) {
			link := filepath.Join(in, name)
			if slices.Contains(hooks, name) && p.linkedNeighbour(link) == filepath.Base(path) {
				return true
			}
		}
	}
	return false
}

// unwrap moves the kept hooks back to where the scripts that call them are now.
func (p *planner) unwrap(dir string) {
	hooks := schemas.GitHookNames()
	for _, name := range p.list(keptDir(dir)) {
		kept := filepath.Join(keptDir(dir), name)
		hook := p.get(kept)
		if isMirror(dir, name, hook) {
			p.remove(kept, "no moved hook needs this link")
		} else if slices.Contains(hooks, strings.TrimSuffix(name, ".legacy")) && hook.Kind != opaque {
			p.moveBack(dir, name, hook)
		}
	}
	p.mirror(dir)
}

func (p *planner) moveBack(dir, name string, hook entry.Entry) {
	kept, home := filepath.Join(keptDir(dir), name), filepath.Join(dir, name)
	var callers []string
	for _, other := range p.names(dir) {
		path := filepath.Join(dir, other)
		if strings.HasPrefix(other, strings.TrimSuffix(name, ".legacy")) && !strings.HasSuffix(other, ".sample") &&
			strings.Contains(p.text(path), keptComment(name)) {
			callers = append(callers, path)
		}
	}
	const why = "move the hook back from where x7 kept it"
	for _, path := range callers {
		if text := p.text(path); text == handOver(dir, name, false) || text == handOver(dir, name, true) {
			p.set(path, hook, why)
			p.remove(kept, why)
			return
		}
	}
	switch now := p.get(home); {
	case len(callers) > 0: // a script that the user has added to
		return
	case now.Kind == entry.Absent:
		p.set(home, hook, why)
	case !same(now, hook):
		sum := sha256.Sum256(append([]byte(hook.Target), hook.Data...))
		aside := fmt.Sprintf("%s.replaced-%x", kept, sum[:4])
		p.set(aside, hook, "keep a hook that another has replaced")
		p.warn("%s has been replaced since x7 moved it; the earlier hook no longer runs, and is kept as %s", home, aside)
	}
	p.remove(kept, why)
}
