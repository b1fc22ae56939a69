package content

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/x7-code-line/x7/runtime/internal/git"
)

// A Ruling is what a file's attributes say about whether its lines count.
type Ruling int

// The rulings.
const (
	NoRuling Ruling = iota // The file's header decides.
	Included               // It is declared to be the project's own writing, whatever its header says.
	Excluded               // It is generated, vendored or binary.
)

// Attributes reads git's attributes. To spare most hooks a process, it asks git about a path only if
// an attributes file that applies to the path mentions a word that matters.
type Attributes struct {
	client   *git.Client
	home     string
	rulings  *Answers[string, Ruling]
	byFolder map[string]mentions
	// repositoryConfig reads the file once.
	repositoryConfig func() configHints
}

// mentions says which kinds of attribute may apply in a folder.
type mentions struct{ ruling, conversion bool }

func newAttributes(client *git.Client, queue *Queue, home string) *Attributes {
	a := &Attributes{client: client, home: home, byFolder: map[string]mentions{}}
	a.repositoryConfig = sync.OnceValue(func() configHints { return readConfigHints(filepath.Join(client.CommonDir, "config")) })
	a.rulings = NewAnswers(queue, a.askRulings)
	return a
}

// Ruling returns the ruling on a path. If it is not loaded, Ruling queues it.
func (a *Attributes) Ruling(file string) (ruling Ruling, loaded bool) {
	if !a.mentionsIn(path.Dir(file)).ruling {
		return NoRuling, true
	}
	return a.rulings.Get(file)
}

func (a *Attributes) askRulings(paths []string) (map[string]Ruling, error) {
	specified, err := git.Attributes(a.client, paths, false, "linguist-generated", "linguist-vendored", "diff")
	rulings := map[string]Ruling{}
	for _, attribute := range specified {
		isOff := attribute.Value == git.AttributeUnset || attribute.Value == "false"
		ruling := Excluded
		switch {
		case attribute.Name == "diff" && attribute.Value != git.AttributeUnset:
			ruling = NoRuling
		case attribute.Name != "diff" && isOff:
			ruling = Included
		}
		rulings[attribute.Path] = max(rulings[attribute.Path], ruling)
	}
	return rulings, err
}

func (a *Attributes) mayConvert(file string) bool { return a.mentionsIn(path.Dir(file)).conversion }

// IsConverted reports whether git stores a file as other text than the working tree has. It may run git.
func (a *Attributes) IsConverted(file string) (bool, error) {
	if !a.mayConvert(file) {
		return false, nil
	}
	converted, err := a.Converted([]string{file})
	return converted[file], err
}

// Converted asks git which of the paths have a clean filter or a working-tree-encoding. Files in
// Git LFS are left out: what git stores of them counts for nobody.
func (a *Attributes) Converted(paths []string) (map[string]bool, error) {
	specified, err := git.Attributes(a.client, paths, true, "filter", "working-tree-encoding")
	converted := map[string]bool{}
	for _, attribute := range specified {
		if attribute.Value != git.AttributeUnset && attribute.Value != "lfs" {
			converted[attribute.Path] = true
		}
	}
	return converted, err
}

func (a *Attributes) mentionsIn(folder string) mentions {
	found, known := a.byFolder[folder]
	if known {
		return found
	}
	if folder == "." {
		found.read(filepath.Join(a.client.CommonDir, "info", "attributes"))
		found.read(filepath.Join(a.home, ".config", "git", "attributes"))
		found.conversion = found.conversion || a.hasAttributesElsewhere()
	} else {
		found = a.mentionsIn(path.Dir(folder))
	}
	found.read(filepath.Join(a.client.Root, filepath.FromSlash(folder), ".gitattributes"))
	a.byFolder[folder] = found
	return found
}

func (a *Attributes) hasAttributesElsewhere() bool {
	return a.repositoryConfig().namesAttributesFile ||
		readConfigHints(filepath.Join(a.home, ".gitconfig")).namesAttributesFile ||
		readConfigHints(filepath.Join(a.home, ".config", "git", "config")).namesAttributesFile
}

func (m *mentions) read(file string) {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return
	}
	data, _ := os.ReadFile(file)
	for word := range strings.FieldsSeq(string(data)) {
		m.ruling = m.ruling || strings.Contains(word, "linguist-") || word == "binary" || word == "-diff"
		isFilter := strings.HasPrefix(word, "filter=") && word != "filter=lfs"
		m.conversion = m.conversion || isFilter || strings.HasPrefix(word, "working-tree-encoding=")
	}
}
