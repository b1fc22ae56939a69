package commitmsg

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/trailer"
	"github.com/x7-code-line/x7/schemas"
)

// RemoveTrailerBeforeConflict serves applypatch-msg, the only message hook of `git am` and
// `git rebase --apply`. That hook runs before the patch is applied, and none runs once a conflict is
// resolved, so a count that the resolution could make wrong has to go now.
func (h Hook) RemoveTrailerBeforeConflict() (removed bool, err error) {
	text, err := Read(h.Path)
	if err != nil {
		return false, err
	}
	message := trailer.ParseDraft(text, trailer.Cleanup{Comment: "#"})
	if _, found := message.Count(); !found || h.patchApplies() {
		return false, nil
	}
	message.Remove(false)
	return true, Replace(h.Path, text, message.String())
}

// patchApplies reports whether git is sure to commit the next patch without the user's help.
func (h Hook) patchApplies() bool {
	stateDir := filepath.Join(h.Repo.GitDir, "rebase-apply")
	patch := filepath.Join(stateDir, "patch")
	if _, err := h.git("apply", "--cached", "--check", "--whitespace=nowarn", patch); err == nil {
		return true
	}
	// Only a rebase names the original commit, and it falls back on a merge.
	original, err := os.ReadFile(filepath.Join(stateDir, "original-commit"))
	if err != nil {
		return false
	}
	commit := strings.TrimSpace(string(original))
	merge, err := h.git("merge-tree", commit+"^", "HEAD", commit)
	return err == nil && !hasConflict(merge)
}

func (h Hook) git(args ...string) (string, error) {
	out, err := h.Machine.Git(h.Repo, schemas.GitOptions{InheritSettings: true}, args...).Output()
	return string(out), err
}

// hasConflict reads the output of the three-argument `git merge-tree`, which writes no object. For each
// file it has a heading, a line "  SIDE MODE ID PATH" for each version, and a diff. It follows no
// renames, so it takes a file that one side changed and the other renamed for a conflict.
func hasConflict(merge string) bool {
	var heading, baseID string
	for line := range strings.Lines(merge) {
		fields := strings.Fields(line)
		switch {
		case strings.HasPrefix(line, "+<<<<<<< .our"):
			return true
		case strings.IndexAny(line, " +-@\\") != 0:
			heading, baseID = line, ""
		case !strings.HasPrefix(heading, "removed in ") || !strings.HasPrefix(line, "  ") || len(fields) < 4:
		case fields[0] == "base" && baseID == "":
			baseID = fields[2]
		case fields[0] == "our" || fields[0] == "their":
			if fields[2] != baseID {
				return true // One side removed a file that the other changed.
			}
		}
	}
	return false
}
