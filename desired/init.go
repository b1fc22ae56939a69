package desired

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

const schemaFile = "x7.schema.json"

// InitOptions says which x7.yaml to start.
type InitOptions struct {
	Machine schemas.Machine
	File    string // as -f names it; "" for the repository's root, else the working folder
	User    bool   // the personal file, with hooks at user scope
}

// Init starts a commented x7.yaml for the editors found on the machine, with its JSON Schema beside
// it. It returns the state that the file describes, whose edits write it. It overwrites nothing.
func Init(options InitOptions) (*State, error) {
	m := options.Machine
	repo, inRepo := schemas.FindRepository(m.Dir)
	path := namedFile(Options{Machine: m, File: options.File})
	switch {
	case options.User && options.File == "":
		path = userFile(m)
	case path != "":
	case inRepo && repo.Root != schemas.RealPath(m.Home): // a home kept in git is no project
		path = filepath.Join(repo.Root, schemas.ConfigFile)
	default:
		path = filepath.Join(m.Dir, schemas.ConfigFile)
	}
	src := sourceAt(path, true)
	if exists(src.file) && options.User && inRepo {
		return nil, fmt.Errorf("%s already exists: to count this repository too, run `x7 addDir --dir %s`", src.file, mainTree(repo))
	} else if exists(src.file) {
		return nil, fmt.Errorf("%s already exists: edit it, then run `x7 plan`", src.file)
	}
	if _, _, err := sourceIn(m, src.dir); err != nil {
		return nil, err
	}

	repos, scope := "", ScopeBase
	switch around, ok := schemas.FindRepository(src.dir); {
	case options.User:
		if scope = ScopeUser; inRepo {
			repos = scalars([]string{spell(m, src.dir, mainTree(repo))})[0]
		}
	case ok && (around.Root == src.dir || around.Root != schemas.RealPath(m.Home)):
		rel, _ := filepath.Rel(src.dir, around.Root) // both are absolute
		repos = filepath.ToSlash(rel)
	case len((&loader{machine: m, source: src}).globEntry("*", position{})) > 0:
		// No editor loads a file from above the repository that it starts in.
		repos, scope = `"*"`, ScopeRepos
	}
	text := []byte(starter(repos, editorsFound(m, src.dir, scope), scope))
	l, err := newLoader(m, src, map[string][]byte{src.file: text})
	if err != nil {
		return nil, err
	}
	state, err := l.state()
	if err != nil {
		return nil, err
	}
	if repos == "" {
		state.Warnings = append(state.Warnings, "no repository is counted yet: list some under repos in "+src.file)
	}
	if nearer, err := find(Options{Machine: m}); options.User && err == nil && nearer.file != "" {
		state.Warnings = append(state.Warnings, fmt.Sprintf("in this folder x7 takes %s: name the new file with -f %s", nearer.file, src.file))
	}
	state.Edits = []Edit{{Path: src.file, After: text}}
	if schema := filepath.Join(src.dir, schemaFile); !exists(schema) {
		state.Edits = append(state.Edits, Edit{Path: schema, After: []byte(schemas.ConfigSchema())})
	}
	return state, nil
}

// mainTree returns the checkout that will outlive a linked worktree.
func mainTree(repo schemas.Repository) string {
	if main, ok := schemas.RepositoryAt(filepath.Dir(repo.CommonDir)); ok && main.CommonDir == repo.CommonDir {
		return main.Root
	}
	return repo.Root
}

// editorsFound returns the editors with a program on PATH or a folder of their own, or else the defaults.
func editorsFound(m schemas.Machine, project string, scope Scope) []*schemas.Editor {
	usable := slices.DeleteFunc(schemas.Editors(), func(e *schemas.Editor) bool { return scope == ScopeUser && e.Files.NoUserScope })
	found := slices.DeleteFunc(slices.Clone(usable), func(e *schemas.Editor) bool {
		return !exists(filepath.Join(project, e.Files.Dir)) && !exists(e.UserDir(m)) && !onPath(m, e.Program)
	})
	if len(found) == 0 {
		return slices.DeleteFunc(usable, func(e *schemas.Editor) bool { return !e.Default })
	}
	return found
}

func onPath(m schemas.Machine, program string) bool {
	extensions := []string{""}
	if m.OS == "windows" {
		extensions = []string{".exe", ".cmd"}
	}
	return slices.ContainsFunc(splitPathList(m, m.Getenv("PATH")), func(dir string) bool {
		return slices.ContainsFunc(extensions, func(extension string) bool { return exists(filepath.Join(dir, program+extension)) })
	})
}

func starter(repos string, editors []*schemas.Editor, scope Scope) string {
	var entries []string
	for _, editor := range editors {
		entries = append(entries, fmt.Sprintf("  %s: {scope: %s}", editor.Name, scope))
	}
	return `# yaml-language-server: $schema=./` + schemaFile + `
#
# What x7 installs. After an edit, "x7 plan" shows what would change and "x7 apply" changes it.
# An x7.local.yaml beside this file overrides it on one machine; keep that one out of git.

# The repositories whose commits get an x7-ai-lines trailer: paths or globs, such as ~/work/*.
repos: [` + repos + `]

# Any of ` + strings.Join(editorNames(), ", ") + `. The scope says where an editor's file goes:
# base (beside this file), repos (into each repository) or user (into your home folder).
editors:
` + strings.Join(entries, "\n") + `

# Files that count for nobody, besides lock files, vendored folders and generated code.
# ignore: ["fixtures/**"]

# Hooks of your own, written for each editor in its dialect.
# hooks:
#   context:
#     events: [session-start]
#     run: git log --oneline -5
#     timeout: 5s
`
}
