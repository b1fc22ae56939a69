package desired

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

const installHeader = `# x7 counts the lines that coding agents write in these repositories.
# After an edit, "x7 plan" shows what would change and "x7 apply" changes it.
`

// InstallOptions holds the arguments of x7-code-line's install and addDir. Their X7_CODE_LINE_*
// variables and INIT_CWD are taken from Machine.
type InstallOptions struct {
	Machine  schemas.Machine
	File     string   // as -f names it; "" for the x7.yaml of the working folder
	Dirs     []string // --dir
	Config   string   // --config: a JSON file with dirs and gitDirs
	Relative bool     // --relative
	Add      bool     // addDir: append to the repositories, where install replaces them
}

// Install sets the repositories in x7.yaml, which it starts if there is none. It returns the state
// that results, whose edits lead there, and the project folders that were asked for.
func Install(options InstallOptions) (state *State, dirs []string, err error) {
	m := options.Machine
	m.Dir = absolute(m, m.Dir, m.Getenv("INIT_CWD")) // npm runs a package's scripts in the package's folder
	if cause := notFolder(m.Dir); cause != "" {
		return nil, nil, fmt.Errorf("INIT_CWD names %s, which %s: correct or unset it", m.Dir, cause)
	}
	asked, err := readTargets(options, m.Dir)
	if err != nil {
		return nil, nil, err
	}
	src, err := findInstall(Options{Machine: m, File: options.File}, options.Add)
	if err != nil {
		return nil, nil, err
	}
	in := installation{revision: newRevision(m, src), targets: asked, add: options.Add}
	in.warnings = asked.remarks
	if err := in.revise(); err != nil {
		return nil, nil, err
	}
	l, err := in.load()
	if err != nil {
		return nil, nil, err
	}
	l.lenient = options.Add // what was added earlier is not this command's concern
	if state, err = l.state(); err != nil {
		return nil, nil, err
	}
	if err := l.confine(state, in.chosen); err != nil {
		return nil, nil, err
	}
	if options.Add && lacksEditorHooks(state) {
		in.warnings = append(in.warnings, "addDir leaves the editors' files alone, and they lack hooks for this: run `x7 apply`")
	}
	state, err = in.finish(state)
	return state, asked.dirs, err
}

// lacksEditorHooks reports that git hooks alone will not get a new repository counted.
func lacksEditorHooks(state *State) bool {
	return oldInstallIn(state.Base) == "" && len(projectsOf(state.Base)) == 0 ||
		slices.ContainsFunc(state.Editors, func(editor Editor) bool { return editor.Scope == ScopeRepos })
}

// findInstall does not search upward: the folder that install runs in becomes a base. Outside a
// base, addDir takes the one that is named, or the personal one.
func findInstall(options Options, add bool) (source, error) {
	m := options.Machine
	if path := namedFile(options); path != "" {
		return sourceAt(path, true), nil
	}
	dir := schemas.RealPath(m.Dir)
	if add && !isInstalled(dir) && oldInstallIn(dir) == "" && !exists(filepath.Join(dir, schemas.ConfigFile)) {
		if named := m.Getenv(schemas.BaseVar); named != "" {
			dir = schemas.RealPath(absolute(m, m.Dir, named))
		} else if personal := sourceAt(userFile(m), true); exists(personal.file) {
			return personal, nil
		}
	}
	if src, ok, err := sourceIn(m, dir); ok || err != nil {
		return src, err
	}
	if slices.Contains(listedBases(m), dir) {
		if src, err := sourceOfBase(m, dir); err == nil && src.file != "" {
			return src, nil
		}
	}
	return searched(m, filepath.Join(dir, schemas.ConfigFile)), nil
}

// installation is one run of install or addDir.
type installation struct {
	*revision
	targets
	add    bool
	chosen []string // the folders of the repositories that the user has named, now or before
}

func (in *installation) revise() error {
	if _, err := in.open(in.source.file, installHeader); err != nil {
		return err
	}
	l, err := in.load()
	if err != nil {
		return err
	}
	base := l.base()
	if err := l.err(); err != nil {
		return err
	}
	if in.add && !isInstalled(base) && oldInstallIn(base) == "" {
		return notInstalledError(in.machine, base)
	}
	var repos []string
	if in.add {
		var warnings []string
		repos, warnings = l.countedBefore(base)
		in.warnings = append(in.warnings, warnings...)
	}
	if err := in.reviseGitDirs(l); err != nil {
		return err
	}
	if err := in.reviseRepos(l, base, append(repos, in.dirs...)); err != nil {
		return err
	}
	if off, _ := switchedOff(base); off && !l.isSet("enabled") || l.switchedOffByOldInstall(base) {
		return in.keepOff()
	}
	return nil
}

func notInstalledError(m schemas.Machine, base string) error {
	hint := ""
	if bases := listedBases(m); len(bases) > 0 {
		hint = ", or run addDir in a base: " + strings.Join(bases, ", ")
	}
	return fmt.Errorf("x7 is not installed in %s: run `x7 install --dir ...` or `x7 apply` there first%s", base, hint)
}

// draftFor returns the file whose value of a key counts.
func (in *installation) draftFor(l *loader, key keyPath) (*draft, error) {
	return in.open(cmp.Or(l.at[key].source, in.source.file), localHeader)
}

func (in *installation) reviseGitDirs(l *loader) error {
	current := l.config.GitDirs
	if !l.isSet("gitDirs") {
		current = l.gitDirs()
	}
	added := slices.DeleteFunc(slices.Clone(in.gitDirs), func(dir string) bool { return slices.Contains(current, dir) })
	keep := func(dir string) bool { return in.add || len(in.gitDirs) == 0 || slices.Contains(in.gitDirs, dir) }
	l.config.GitDirs = append(slices.DeleteFunc(slices.Clone(current), func(dir string) bool { return !keep(dir) }), added...)
	if slices.Equal(current, l.config.GitDirs) {
		return nil
	}
	d, err := in.draftFor(l, "gitDirs")
	if err != nil {
		return err
	}
	return d.editList("gitDirs", current, keep, added)
}

// check is x7-code-line's: each folder exists, can be entered, and holds a usable git folder.
func (in *installation) check(gitDirs []string) error {
	var r report
	for _, dir := range in.dirs {
		if _, err := repositoriesIn(in.machine, dir, gitDirs); err != nil {
			hint := ""
			if in.machine.OS != "windows" && strings.Contains(dir, ";") {
				hint = "; on this system a list is separated by :"
			}
			r.fail(position{}, "%v%s", err, hint)
		}
	}
	return r.err()
}

func (in *installation) reviseRepos(l *loader, base string, dirs []string) error {
	gitDirs := l.gitDirs()
	if len(in.gitDirs) == 0 {
		in.gitDirs = gitDirs
	}
	if err := in.check(in.gitDirs); err != nil {
		return err
	}
	// Covered holds the repositories that the entries which stay already stand for.
	covered, wanted := map[string]bool{}, map[string]bool{}
	for _, dir := range dirs {
		wanted[schemas.RealPath(dir)] = true
	}
	keep := func(entry string) bool {
		return in.add || wanted[schemas.RealPath(absolute(in.machine, in.source.dir, entry))]
	}
	current := l.config.Repos
	if repo, ok := schemas.FindRepository(base); ok && in.add && !l.isSet("repos") && oldInstallIn(base) == "" {
		dirs = append([]string{repo.Root}, dirs...) // the default, which a list replaces
	}
	for i, entry := range current {
		if keep(entry) {
			for _, repo := range l.entry(i) {
				covered[repo.CommonDir] = true
			}
		}
	}
	var added []string
	for _, dir := range dirs {
		repos, _ := repositoriesIn(in.machine, dir, gitDirs) // checked above
		if slices.ContainsFunc(repos, func(repo schemas.Repository) bool { return !covered[repo.CommonDir] }) {
			added = append(added, spell(in.machine, in.source.dir, dir))
		}
		for _, repo := range repos {
			covered[repo.CommonDir] = true
		}
		in.chosen = append(in.chosen, rootsOf(repos...)...)
	}
	in.chooseCounted(base)
	d, err := in.draftFor(l, "repos")
	if err == nil && slices.ContainsFunc(added, isPersonal) && d.doc.path == in.source.file && !in.isUserFile() && isTracked(in.machine, d.doc.path) {
		in.warnings = append(in.warnings, fmt.Sprintf("git tracks %s, so this machine's paths go into %s", d.doc.path, schemas.LocalConfigFile))
		d, err = in.open(in.source.localFile(), localHeader)
	}
	if err != nil {
		return err
	}
	return d.editList("repos", current, keep, added)
}

func (in *installation) isUserFile() bool { return searched(in.machine, in.source.file).named }

// chooseCounted takes what a known base counts already for the user's earlier choice.
func (in *installation) chooseCounted(base string) {
	if !isOwnBase(in.machine, base) {
		return
	}
	for _, project := range projectsOf(base) {
		in.chosen = append(in.chosen, project.Path, project.GitDir)
	}
}

// spell writes a folder for an x7.yaml in from, so that it holds on as many machines as can be.
func spell(m schemas.Machine, from, dir string) string {
	for _, start := range [][2]string{{from, "."}, {m.Home, "~"}, {schemas.RealPath(m.Home), "~"}} {
		for _, path := range []string{dir, schemas.RealPath(dir)} {
			if rel, err := filepath.Rel(start[0], path); err == nil && filepath.IsLocal(rel) {
				return strings.TrimSuffix(start[1]+"/"+filepath.ToSlash(rel), "/.")
			}
		}
	}
	return filepath.ToSlash(dir)
}

// isPersonal reports whether spell's path depends on the machine.
func isPersonal(spelled string) bool { return !strings.HasPrefix(spelled, ".") }
