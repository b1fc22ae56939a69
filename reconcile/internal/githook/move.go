package githook

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/schemas"
)

// A hookMover moves a hook that cannot take a block to a folder beside its own, and leaves a script that
// calls it there. The hook keeps its name and its depth, so that $0 and a relative link mean what they
// did, and it finds a link to each of its former neighbours.
type hookMover struct {
	hooks  *repoHooks
	files  *draft
	result *Result
}

func keptDir(dir string) string { return dir + ".x7" }

// keptWords returns the shell word for a kept hook, whose name is given as it reads in double quotes.
func keptWords(dir, name string) string {
	return `"${0%/*}"/` + command.Quote(schemas.POSIX, "../"+filepath.Base(keptDir(dir))) + `/"` + name + `"`
}

// callerScript returns the script that runs a kept hook. It lies outside x7's block: with lines added, it is
// the user's script, and still needs the call. One that other hooks link to goes by the name it is run as.
func callerScript(dir, name string, linkedTo bool) string {
	kept := keptWords(dir, name)
	if linkedTo {
		kept = keptWords(dir, "${0##*/}")
	}
	return shebang + keptComment(name) + "[ ! -x " + kept + " ] || " + kept + " \"$@\" || exit\n"
}

func keptComment(name string) string {
	return "# x7 moved the hook " + name + " from here, and `x7 destroy` moves it back.\n"
}

// moveAway moves the hook at path, and leaves a shell script that runs it. If an earlier plan left
// such a script, as hadBlock tells, the script keeps its mode.
func (m *hookMover) moveAway(path string, hadBlock bool) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	hook, kept := m.files.get(path), filepath.Join(keptDir(dir), name)
	if hook.Kind == opaque {
		m.files.remove(path, "") // The draft refuses this, and names the hook.
		return
	}
	if there := m.files.get(kept); there.Kind != entry.Absent && !isNeighbourLink(dir, name, there) {
		m.files.fail(fmt.Errorf("%s is in the way of moving %s there: keep the one that you need, and delete the other", kept, path))
		return
	}
	m.files.set(kept, hook, "keep the "+name+" hook here, where x7's calls it")
	script := entry.Entry{Kind: entry.File, Mode: 0o755, Data: []byte(callerScript(dir, name, m.isLinkedTo(path)))}
	if before := m.files.at(path).Before; hadBlock && m.hooks.isRunnable(before) {
		script.Mode = before.Mode
	}
	m.files.set(path, script, "")
}

// linkNeighbours links to everything in dir from the folder of kept hooks, if there are any.
func (m *hookMover) linkNeighbours(dir string) {
	if m.hooks.machine.OS == "windows" { // Making a link takes a privilege there.
		return
	}
	hooks := schemas.GitHookNames()
	if !slices.ContainsFunc(m.files.names(keptDir(dir)), func(name string) bool {
		return slices.Contains(hooks, strings.TrimSuffix(name, ".legacy"))
	}) {
		return
	}
	for _, name := range m.files.names(dir) {
		path, link := filepath.Join(dir, name), filepath.Join(keptDir(dir), name)
		if strings.HasSuffix(name, ".sample") || m.files.get(link).Kind != entry.Absent {
			continue
		}
		target := "../" + filepath.Base(dir) + "/" + name
		if slices.Contains(hooks, name) {
			_, found, _ := cutBlock(m.files.text(path))
			_, foundOnDisk, _ := cutBlock(string(m.files.at(path).Before.Data))
			if found.createdFile() || foundOnDisk.createdFile() {
				continue // The moved hooks never had this neighbour.
			}
			if neighbour := m.linkedNeighbour(path); neighbour != "" {
				target = "../" + filepath.Base(keptDir(dir)) + "/" + neighbour
			}
		}
		m.files.set(link, entry.Entry{Kind: entry.Link, Target: target}, "let the moved hooks find "+name)
	}
}

func isNeighbourLink(dir, name string, e entry.Entry) bool {
	target := filepath.ToSlash(e.Target)
	return target == "../"+filepath.Base(dir)+"/"+name || strings.HasPrefix(target, "../"+filepath.Base(keptDir(dir))+"/")
}

// linkedNeighbour returns the name of the file in the same folder that path is a link to, or "".
func (m *hookMover) linkedNeighbour(path string) string {
	e := m.files.get(path)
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

// isLinkedTo reports whether the file at path is also run as another hook.
func (m *hookMover) isLinkedTo(path string) bool {
	dir, hooks := filepath.Dir(path), schemas.GitHookNames()
	for _, in := range []string{dir, keptDir(dir)} {
		for _, name := range m.files.names(in) {
			link := filepath.Join(in, name)
			if slices.Contains(hooks, name) && m.linkedNeighbour(link) == filepath.Base(path) {
				return true
			}
		}
	}
	return false
}

// moveAllBack moves the kept hooks back to where the scripts that call them are now.
func (m *hookMover) moveAllBack(dir string) {
	hooks := schemas.GitHookNames()
	for _, name := range m.files.list(keptDir(dir)) {
		kept := filepath.Join(keptDir(dir), name)
		hook := m.files.get(kept)
		if isNeighbourLink(dir, name, hook) {
			m.files.remove(kept, "no moved hook needs this link")
		} else if slices.Contains(hooks, strings.TrimSuffix(name, ".legacy")) && hook.Kind != opaque {
			m.moveBack(dir, name, hook)
		}
	}
	m.linkNeighbours(dir)
}

func (m *hookMover) moveBack(dir, name string, hook entry.Entry) {
	kept, home := filepath.Join(keptDir(dir), name), filepath.Join(dir, name)
	var callers []string
	for _, other := range m.files.names(dir) {
		path := filepath.Join(dir, other)
		if !strings.HasSuffix(other, ".sample") && strings.Contains(m.files.text(path), keptComment(name)) {
			callers = append(callers, path)
		}
	}
	const why = "move the hook back from where x7 kept it"
	for _, path := range callers {
		if text := m.files.text(path); text == callerScript(dir, name, false) || text == callerScript(dir, name, true) {
			m.files.set(path, hook, why)
			m.files.remove(kept, why)
			return
		}
	}
	switch now := m.files.get(home); {
	case len(callers) > 0: // The user has added to the script, which still needs the kept hook.
		return
	case now.Kind == entry.Absent:
		m.files.set(home, hook, why)
	case !same(now, hook):
		sum := sha256.Sum256(append([]byte(hook.Target), hook.Data...))
		backup := fmt.Sprintf("%s.replaced-%x", kept, sum[:4])
		m.files.set(backup, hook, "keep a hook that another has replaced")
		m.result.warn("%s has been replaced since x7 moved it; the earlier hook no longer runs, and is kept as %s", home, backup)
	}
	m.files.remove(kept, why)
}
