package desired

import (
	"fmt"
	"path/filepath"

	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/desired/internal/repos"
	"github.com/x7-code-line/x7/desired/internal/source"
	"github.com/x7-code-line/x7/desired/internal/starter"
	"github.com/x7-code-line/x7/desired/internal/yamldoc"
	"github.com/x7-code-line/x7/schemas"
)

// InitOptions says which x7.yaml to start.
type InitOptions struct {
	Machine schemas.Machine
	File    string // File is the value of -f. Without it, the file goes in the repository's root, or else the working folder.
	User    bool   // User asks for the personal file, with hooks at user scope.
	System  bool   // System asks for the machine's file, with hooks for every user.
}

// Init starts a commented x7.yaml for the editors found on the machine, with its JSON Schema beside
// it. It returns the state that the file describes, whose edits write it. It overwrites nothing.
func Init(options InitOptions) (*State, error) {
	m := options.Machine
	src := source.Named(newFilePath(options))
	if paths.Exists(src.File) {
		if repo, inRepo := schemas.FindRepository(m.Dir); options.User && inRepo {
			return nil, fmt.Errorf("%s already exists: to count this repository too, run `x7 addDir --dir %s`", src.File, repos.MainWorktree(repo))
		}
		return nil, fmt.Errorf("%s already exists: edit it, then run `x7 plan`", src.File)
	}
	// A misnamed file, such as x7.yml, is an error here too.
	if _, _, err := source.InFolder(m, src.Dir); err != nil {
		return nil, err
	}

	text := []byte(starter.SystemText())
	if !options.System {
		reposEntry, scope := chooseReposAndScope(options, src.Dir)
		text = []byte(starter.Text(reposEntry, starter.Editors(m, src.Dir, scope == ScopeUser), string(scope)))
	}
	l, err := newLoader(m, src, map[string][]byte{src.File: text})
	if err != nil {
		return nil, err
	}
	state, err := l.resolve()
	if err != nil {
		return nil, err
	}
	if !state.Counts() {
		state.Warnings = append(state.Warnings, "no repository is counted yet: list some under repos in "+src.File)
	}
	if options.User {
		nearer, err := source.Find(source.Query{Machine: m})
		if err == nil && nearer.File != "" {
			state.Warnings = append(state.Warnings, fmt.Sprintf("in this folder x7 takes %s: name the new file with -f %s", nearer.File, src.File))
		}
	}
	state.Edits = []Edit{{Path: src.File, After: text}}
	if schema := filepath.Join(src.Dir, starter.SchemaFile); !paths.Exists(schema) {
		state.Edits = append(state.Edits, Edit{Path: schema, After: []byte(schemas.ConfigSchema())})
	}
	return state, nil
}

func newFilePath(options InitOptions) string {
	m := options.Machine
	if options.User && options.File == "" {
		return source.PersonalFile(m)
	}
	if options.System && options.File == "" {
		return schemas.SystemConfig(m)
	}
	if path := source.NamedFile(m, options.File); path != "" {
		return path
	}
	// A home folder that is kept in git is no project.
	if repo, inRepo := schemas.FindRepository(m.Dir); inRepo && repo.Root != schemas.RealPath(m.Home) {
		return filepath.Join(repo.Root, schemas.ConfigFile)
	}
	return filepath.Join(m.Dir, schemas.ConfigFile)
}

// chooseReposAndScope returns what a new file in dir starts with: the YAML of its entry under `repos`,
// which is "" for none, and its editors' scope.
func chooseReposAndScope(options InitOptions, dir string) (reposEntry string, scope Scope) {
	m := options.Machine
	if options.User {
		repo, inRepo := schemas.FindRepository(m.Dir)
		if !inRepo {
			return "", ScopeUser
		}
		return yamldoc.Scalar(paths.Shorten(m, dir, repos.MainWorktree(repo))), ScopeUser
	}
	repo, inRepo := schemas.FindRepository(dir)
	if inRepo && (repo.Root == dir || repo.Root != schemas.RealPath(m.Home)) {
		rel, _ := filepath.Rel(dir, repo.Root) // Both paths are absolute, so this cannot fail.
		return filepath.ToSlash(rel), ScopeBase
	}
	below, _ := repos.Glob(m, dir, "*", repos.GitDirsOrDefault(nil)) // The pattern is valid.
	if len(below) > 0 {
		// No editor loads a file from above the repository that it starts in.
		return `"*"`, ScopeRepos
	}
	return "", ScopeBase
}
