package reconcile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/x7-code-line/x7/reconcile/internal/applier"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/planner"
	"github.com/x7-code-line/x7/schemas"
)

// Join gives the repository at root the git hooks of a base whose globs cover it. It follows the
// configuration as it was last applied, and reads no x7.yaml. The first hook in a new clone has this done.
// Both paths may be relative to m.Dir.
func Join(m schemas.Machine, base, root string) (*Plan, error) {
	repo, isRepo := schemas.RepositoryAt(absolute(m, root))
	if !isRepo {
		return nil, fmt.Errorf("%s is not a git repository", root)
	}
	base = schemas.RealPath(absolute(m, base))
	planned, err := applier.Applier{Machine: m}.PlanAndApply(planner.Join(repo), planner.Request{Machine: m}, base)
	claim := schemas.JoinMarkerOf(m, base, "", repo).ClaimPath()
	if err != nil {
		if disk.Exists(claim) {
			_ = os.WriteFile(claim, []byte(err.Error()), 0o600) // Without this, the doctor cannot name the cause.
		}
		return nil, err
	}
	err = os.Remove(claim)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	return publicPlan(planned), nil
}

func absolute(m schemas.Machine, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(m.Dir, path)
}
