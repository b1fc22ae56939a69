package reconcile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/schemas"
)

const whyLauncher = "the launcher, by which hooks find x7"

func programName(m schemas.Machine) string {
	if m.OS == "windows" {
		return "x7.exe"
	}
	return "x7"
}

// launcherFile names the launcher itself, not what it links to.
func launcherFile(m schemas.Machine) string {
	return filepath.Join(schemas.RealPath(filepath.Join(m.Home, ".x7", "bin")), programName(m))
}

// callsX7 reports whether any of the hooks runs x7 itself.
func callsX7(state *desired.State) bool {
	return len(state.Repos) > 0 || slices.ContainsFunc(state.Hooks, func(h desired.Hook) bool { return h.Script != "" })
}

// executable returns the binary that hooks are to run, free of symlinks; "" if there is none.
func (p *planner) executable() string {
	for _, find := range []func() string{func() string { return p.Executable }, p.onPath, p.launcherFile} {
		path := find()
		if resolved, err := filepath.EvalSymlinks(path); path != "" && err == nil {
			if resolved, err = filepath.Abs(resolved); err == nil {
				return resolved
			}
		}
	}
	return ""
}

// onPath returns the first x7 on PATH that does not depend on the launcher, or "".
func (p *planner) onPath() string {
	for _, dir := range filepath.SplitList(p.Machine.Getenv("PATH")) {
		path := filepath.Join(dir, programName(p.Machine))
		info, err := os.Stat(path)
		runs := err == nil && info.Mode().IsRegular() && (p.Machine.OS == "windows" || info.Mode()&0o111 != 0)
		if runs && filepath.IsAbs(path) && !leadsThrough(path, p.launcherFile()) {
			return path
		}
	}
	return ""
}

// leadsThrough reports whether link is among the links that lead from path, which exists, to a file.
func leadsThrough(path, link string) bool {
	for range 40 {
		dir := schemas.RealPath(filepath.Dir(path))
		if filepath.Join(dir, filepath.Base(path)) == link {
			return true
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = target; !filepath.IsAbs(path) {
			path = filepath.Join(dir, target)
		}
	}
	return false
}

// builtByGoRun recognises the two places where `go run` leaves a binary, neither of them for long:
// its work folder, go-build123/b001/exe, and the build cache, SHA256-d.
func builtByGoRun(binary string) bool {
	dir := filepath.Dir(binary)
	name, work := filepath.Base(dir), filepath.Base(filepath.Dir(filepath.Dir(dir)))
	return name == "exe" && strings.HasPrefix(work, "go-build") || len(name) == 66 && strings.HasSuffix(name, "-d")
}

func (p *planner) planLauncher() error {
	neededElsewhere, copied := false, p.records.CopiedLauncher
	for _, other := range p.others {
		neededElsewhere = neededElsewhere || other.records.NeedsLauncher
		copied = copied || other.records.CopiedLauncher
	}
	p.next.CopiedLauncher = p.next.NeedsLauncher && copied
	lastBase := !p.next.Installed && p.listed && len(p.others) == 0
	switch {
	case p.next.NeedsLauncher:
		return p.placeLauncher()
	case neededElsewhere || !p.records.NeedsLauncher && !lastBase:
		return nil
	}
	path := p.launcherFile()
	found, err := observeLauncher(path)
	if err != nil || found.Kind == entry.Absent || found.Kind == entry.File && !copied {
		return err
	}
	p.add(journal.Step{Path: path, Before: found, Why: whyLauncher})
	p.next.Folders = append(p.next.Folders, filepath.Dir(path), filepath.Join(schemas.RealPath(p.Machine.Home), ".x7"))
	return nil
}

func (p *planner) placeLauncher() error {
	path, binary := p.launcherFile(), p.executable()
	switch binary {
	case "":
		return errors.New("hooks need an x7 to run, and there is none on PATH: install it, or set PlanOptions.Executable")
	case path:
		return nil
	}
	found, err := observeLauncher(path)
	if err != nil {
		return err
	}
	step := journal.Step{Path: path, Before: found, Why: whyLauncher}
	if p.Machine.OS == "windows" || builtByGoRun(binary) {
		sum, err := disk.SumFile(binary)
		if p.next.CopiedLauncher = true; err != nil || sum == found.Sum {
			return err
		}
		step.After = journal.Version{Entry: entry.Entry{Kind: entry.File, Mode: 0o755}, Sum: sum, Source: binary}
		p.add(step)
		return nil
	}
	p.next.CopiedLauncher = false
	// The name on PATH outlives an upgrade, where a package manager keeps each version in its own folder.
	target := binary
	if named := p.onPath(); named != "" && schemas.RealPath(named) == binary {
		target = named
	}
	// Another lasting name for the binary stays, so that a run with another PATH finds no drift.
	if found.Kind == entry.Link && schemas.RealPath(path) == binary && (found.Target != binary || target == binary) {
		return nil
	}
	step.After.Entry = entry.Entry{Kind: entry.Link, Target: target}
	p.add(step)
	return nil
}

func observeLauncher(path string) (found journal.Version, err error) {
	info, err := os.Lstat(path)
	if err == nil && info.Mode().IsRegular() {
		found.Kind, found.Mode = entry.File, info.Mode()&fs.ModePerm
		found.Sum, err = disk.SumFile(path)
	} else {
		found.Entry, err = disk.Read(path)
	}
	if err != nil {
		return found, fmt.Errorf("cannot read the launcher: %w", err)
	}
	return found, nil
}
