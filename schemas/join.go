package schemas

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// JoinCommand is the command by which a hook has the reconciler add a repository to a base.
const JoinCommand = "join"

// A Join is what a repository still needs from one base whose globs cover it.
type Join struct {
	Base Base
	// Program is the x7 that the base's hooks call: a path, or a name on PATH.
	Program string
	Marker  JoinMarker
}

// PendingJoins returns a Join for each of the user's bases that covers the repository, and has not yet
// put its git hooks there.
func PendingJoins(m Machine, repo Repository) []Join {
	var joins []Join
	for _, base := range BasesWithGlobs(m) {
		if !base.Covers(repo) {
			continue
		}
		marker := JoinMarkerOf(m, base.Dir, base.standing.Revision, repo)
		if !marker.IsSet() || hasLostTrackOf(m, base, repo) {
			joins = append(joins, Join{Base: base, Program: programPath(m, base.standing.Binary), Marker: marker})
		}
	}
	return joins
}

// hasLostTrackOf reports whether the user's side of the system installation does not know a repository that
// has its marker. That is so in a new home folder, as when a container is rebuilt around its workspace.
func hasLostTrackOf(m Machine, base Base, repo Repository) bool {
	return base.followsSystem && len(readProjects(m, base, repo.CommonDir)) == 0
}

// BasesWithGlobs returns those of the user's bases that have globs, without their Projects.
func BasesWithGlobs(m Machine) []Base {
	userSide := UserSideOfSystem(m)
	dirs := slices.DeleteFunc(ListedBases(m), func(dir string) bool { return dir == userSide || !mayHaveGlobs(dir) })
	var bases []Base
	for _, dir := range append(dirs, userSide) {
		if base, _ := openWithoutProjects(m, dir); len(base.standing.Rules) > 0 {
			bases = append(bases, base)
		}
	}
	return bases
}

// mayHaveGlobs rules most bases out for a fraction of what opening one costs.
func mayHaveGlobs(base string) bool {
	gitDir := filepath.Join(base, ".git")
	if info, err := os.Stat(gitDir); err == nil && !info.IsDir() {
		return true // Its git folder lies elsewhere.
	}
	return exists(filepath.Join(gitDir, stateDirInGit, CoverageFile)) || exists(filepath.Join(base, visibleStateDir, CoverageFile))
}

func programPath(m Machine, binary string) string {
	if binary == "" {
		return filepath.Join(m.Home, ".x7", "bin", "x7")
	}
	if rest, inHome := strings.CutPrefix(binary, "~"); inHome {
		return filepath.Join(m.Home, rest)
	}
	return binary
}

// JoinMarker is a file in a repository's git folder, which says that a base has put its git hooks
// there. A list in the base could not say so, since a fresh clone may take the path of a deleted one.
type JoinMarker struct {
	Path string
	// Line is what the file holds for this machine. A repository that is shared with a container
	// has a line for each path that it goes by.
	Line string
}

// JoinMarkerOf returns the marker that a base leaves in a repository, given its coverage's Revision.
func JoinMarkerOf(m Machine, base, revision string, repo Repository) JoinMarker {
	return JoinMarker{Path: filepath.Join(repo.CommonDir, JoinMarkerName(m, base)), Line: repo.CommonDir + "\t" + revision + "\n"}
}

// JoinMarkerName returns the file name of a base's markers. It stays the same when the home folder is copied.
func JoinMarkerName(m Machine, base string) string {
	if base == UserSideOfSystem(m) || base == SystemBase(m) {
		return "x7-joined-system"
	}
	if inHome, isInHome := below(RealPath(m.Home), base); isInHome {
		base = "~/" + filepath.ToSlash(inHome)
	}
	sum := sha256.Sum256([]byte(base))
	return "x7-joined-" + hex.EncodeToString(sum[:6])
}

// IsSet reports whether the marker's file holds its line.
func (j JoinMarker) IsSet() bool {
	return strings.Contains("\n"+string(readStart(j.Path, 64<<10)), "\n"+j.Line)
}

// ClaimPath returns the file that a hook makes when it starts the join, and that the join deletes
// when it succeeds. After a failure it holds the error.
func (j JoinMarker) ClaimPath() string {
	return j.Path + ".pending"
}
