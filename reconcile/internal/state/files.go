package state

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/schemas"
)

// Document is the content of one of x7's own JSON files.
type Document interface {
	schemas.Install | schemas.Projects | schemas.HookState | schemas.BaseList | schemas.AppliedCoverage
}

// File is one of x7's own JSON files, as it was found.
type File[T Document] struct {
	Path  string
	Found entry.Entry
	Doc   T
	// Valid is false if the file is absent, damaged, or the npm package's. Doc is then empty.
	Valid bool
}

// ReadFile reads one of x7's own JSON files. A file from a newer x7 is an error.
func ReadFile[T Document](path string) (File[T], error) {
	found, err := disk.Read(path)
	if err != nil {
		return File[T]{}, err
	}
	file := File[T]{Path: path, Found: found}
	data := bytes.TrimPrefix(found.Data, []byte("\uFEFF"))
	var header struct {
		FormatVersion int `json:"format_version"`
	}
	headerErr := json.Unmarshal(data, &header)
	if headerErr == nil && header.FormatVersion > schemas.FormatVersion {
		return file, fmt.Errorf("%s has format %d, from a newer x7: upgrade x7", path, header.FormatVersion)
	}
	var doc T
	docErr := json.Unmarshal(data, &doc)
	if header.FormatVersion > 0 && docErr == nil {
		file.Doc, file.Valid = doc, true
	}
	return file, nil
}

// ReadBaseList reads the list of the user's bases, through any symlinks.
func ReadBaseList(m schemas.Machine) (File[schemas.BaseList], error) {
	path, err := disk.Resolve(schemas.BaseListPath(m))
	if err != nil {
		return File[schemas.BaseList]{}, err
	}
	list, err := ReadFile[schemas.BaseList](path)
	list.Doc = list.Doc.SeenFrom(m)
	return list, err
}

// Exists reports whether anything was found at the file's path.
func (f File[T]) Exists() bool {
	return f.Found.Kind != entry.Absent
}

// StepsToWrite returns the step that makes the file say doc, or none if it says that already.
func (f File[T]) StepsToWrite(doc T, why string) ([]journal.Step, error) {
	want, err := encode(doc)
	if err != nil || bytes.Equal(want, f.Found.Data) {
		return nil, err
	}
	// A file that has only been reformatted is left alone.
	have, err := encode(f.Doc)
	if err != nil || (f.Valid && bytes.Equal(have, want)) {
		return nil, err
	}
	return []journal.Step{journal.Rewrite(f.Path, f.Found, want, why)}, nil
}

// StepsToRemove returns the step that deletes the file, or none if it does not exist.
func (f File[T]) StepsToRemove(why string) []journal.Step {
	if !f.Exists() {
		return nil
	}
	return []journal.Step{journal.Rewrite(f.Path, f.Found, nil, why)}
}

func encode[T Document](doc T) ([]byte, error) {
	text, err := json.MarshalIndent(doc, "", "  ")
	return append(text, '\n'), err
}

// RuntimeFiles are the files of a state folder that an apply writes and the runtime reads.
type RuntimeFiles struct {
	Install   File[schemas.Install]
	Projects  File[schemas.Projects]
	HookState File[schemas.HookState]
}

// ReadRuntimeFiles reads the files in the base's state folder, with their paths as this machine sees them.
func (b *Base) ReadRuntimeFiles() (RuntimeFiles, error) {
	found, err := ReadRuntimeFiles(b.StateDir)
	install, projects := &found.Install.Doc, &found.Projects.Doc
	install.Config = install.Origin.Translate(install.Config, b.Origin)
	for i, project := range projects.Projects {
		projects.Projects[i] = project.SeenFrom(projects.Origin, b.Origin)
	}
	install.Origin, projects.Origin = b.originAfterTranslation(install.Origin), b.originAfterTranslation(projects.Origin)
	return found, err
}

// originAfterTranslation returns the base's own origin if a file can stay as it was written elsewhere, so
// that a container and its host do not rewrite each other's files. A file has to be written afresh if
// this user has moved or copied the base.
func (b *Base) originAfterTranslation(written schemas.Origin) schemas.Origin {
	if written.Base != b.Dir && b.WasListedAt(written.Base) {
		return written
	}
	return b.Origin
}

// ReadRuntimeFiles reads the files in a state folder as they were written.
func ReadRuntimeFiles(stateDir string) (RuntimeFiles, error) {
	install, err := ReadFile[schemas.Install](filepath.Join(stateDir, schemas.InstallFile))
	if err != nil {
		return RuntimeFiles{}, err
	}
	projects, err := ReadFile[schemas.Projects](filepath.Join(stateDir, schemas.ProjectsFile))
	if err != nil {
		return RuntimeFiles{}, err
	}
	hookState, err := ReadFile[schemas.HookState](filepath.Join(stateDir, schemas.HookStateFile))
	return RuntimeFiles{Install: install, Projects: projects, HookState: hookState}, err
}
