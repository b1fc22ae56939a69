package schemas

import (
	"os"
	"path/filepath"
)

// Origin says where a state file was written. The same file is seen from elsewhere when its base has been
// moved, is mounted in a container, or was copied with a home folder. Its paths are then translated.
type Origin struct {
	Base string `json:"base,omitempty"` // Base is "" in the base list, which belongs to no base.
	Home string `json:"home"`
}

// OriginOf returns the origin of a file that this machine writes for a base.
func OriginOf(m Machine, base string) Origin {
	return Origin{Base: base, Home: RealPath(m.Home)}
}

// Translate returns what a path that was written at this origin means at another. A file with no origin,
// as the first release wrote, is taken as it stands.
func (o Origin) Translate(path string, to Origin) string {
	if path == "" || o == to || o == (Origin{}) {
		return path
	}
	if moved, ok := o.CameAlong(path, to); ok {
		return moved
	}
	// Several users may share a base that lies outside their homes, and each has their own ~/work.
	_, isBaseInHome := below(o.Home, o.Base)
	inHome, isInHome := below(o.Home, path)
	if own := filepath.Join(to.Home, inHome); isInHome && !isBaseInHome && o.Home != to.Home && exists(own) {
		return own
	}
	// A neighbour came along too if a folder above the base has moved.
	relative, err := filepath.Rel(o.Base, path)
	if neighbour := filepath.Join(to.Base, relative); err == nil && !exists(path) && exists(neighbour) {
		return neighbour
	}
	return path
}

// CameAlong returns the new place of a path that is sure to have moved or been copied with the file:
// one in the base, or in a home folder that the file lies in and went with.
func (o Origin) CameAlong(path string, to Origin) (moved string, ok bool) {
	if inBase, ok := below(o.Base, path); ok {
		return filepath.Join(to.Base, inBase), true
	}
	baseInHome, isBaseInHome := below(o.Home, o.Base)
	wentWithHome := o.Base == "" || (isBaseInHome && filepath.Join(to.Home, baseInHome) == to.Base)
	if inHome, ok := below(o.Home, path); ok && wentWithHome {
		return filepath.Join(to.Home, inHome), true
	}
	return path, false
}

// below returns path as it is reached from dir, if it is dir or lies in it.
func below(dir, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, dir != "" && err == nil && filepath.IsLocal(relative)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// SeenFrom returns the list with its bases where they are for a user with this home folder.
func (l BaseList) SeenFrom(m Machine) BaseList {
	if l.Origin.Home == "" || l.Origin.Home == m.Home {
		return l
	}
	here := OriginOf(m, "")
	seen := BaseList{FormatVersion: l.FormatVersion, Origin: here}
	for _, base := range l.Bases {
		translated, _ := l.Origin.CameAlong(base, here)
		seen.Bases = append(seen.Bases, translated)
	}
	return seen
}

// ListedBases returns the folders on the user's base list, the newest last. A list that cannot be read has none.
func ListedBases(m Machine) []string {
	var list BaseList
	_ = ReadState(BaseListPath(m), &list)
	return list.SeenFrom(m).Bases
}

// SeenFrom returns the project with its paths translated from one origin to another.
func (p Project) SeenFrom(written, here Origin) Project {
	p.Path, p.GitDir = written.Translate(p.Path, here), written.Translate(p.GitDir, here)
	return p
}

// Install reads the base's install.json, with the path of its x7.yaml as this machine sees it.
func (b Base) Install(m Machine) (Install, error) {
	if b.standing.File != "" {
		return Install{FormatVersion: FormatVersion, Config: b.standing.File}, nil
	}
	var install Install
	err := ReadState(filepath.Join(b.StateDir, InstallFile), &install)
	install.Config = install.Origin.Translate(install.Config, OriginOf(m, b.Dir))
	return install, err
}
