package applier

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/planner"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

const maxPlanSize = 256 << 20

// SavePlan writes a plan to a file that only its owner may read.
func SavePlan(plan *planner.Plan, name string) error {
	data, err := json.Marshal(plan)
	if err != nil {
		return err
	}
	if len(data) >= maxPlanSize {
		return fmt.Errorf("it is past the limit of %d MiB: apply without saving it", maxPlanSize>>20)
	}
	absolute, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	path, err := disk.Resolve(absolute)
	if err != nil {
		return err
	}
	step := journal.Step{Path: path}
	step.After.Entry = entry.Entry{Kind: entry.File, Mode: 0o600, Data: append(data, '\n')}
	switch {
	case readsOrWrites(plan, path):
		return fmt.Errorf("%s is one of the files that x7 works on: choose another name", path)
	case !disk.Exists(filepath.Dir(path)):
		return fmt.Errorf("the folder %s does not exist", filepath.Dir(path))
	case disk.Exists(path):
		sum, err := disk.SumFile(path)
		if err != nil {
			return fmt.Errorf("%s is not a file that x7 can replace: choose another name", path)
		}
		step.Before = journal.Version{Entry: entry.Entry{Kind: entry.File}, Sum: sum}
	}
	return journal.Writer{}.Apply(journal.Transaction{Steps: []journal.Step{step}}, nil)
}

// readsOrWrites reports whether the plan was made from a file, or changes it.
func readsOrWrites(plan *planner.Plan, path string) bool {
	name := filepath.Base(path)
	isConfig := path == plan.ConfigFile || name == schemas.ConfigFile || name == schemas.LocalConfigFile
	return isConfig || slices.Contains(plan.Paths(), path)
}

// ReadPlan reads what SavePlan wrote.
func ReadPlan(path string) (*planner.Plan, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the plan: %w", err)
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > maxPlanSize {
		return nil, fmt.Errorf("%s is too large for a plan: the limit is %d MiB", path, maxPlanSize>>20)
	}
	var plan planner.Plan
	text := transform.NewReader(io.LimitReader(file, maxPlanSize), unicode.BOMOverride(transform.Nop))
	err = json.NewDecoder(text).Decode(&plan)
	if plan.FormatVersion > schemas.FormatVersion {
		return nil, fmt.Errorf("%s has format %d, from a newer x7: upgrade x7, or make the plan again", path, plan.FormatVersion)
	}
	if err != nil || plan.FormatVersion < 1 || plan.Transaction == nil || !filepath.IsAbs(plan.Base) {
		return nil, fmt.Errorf("%s is not a whole plan saved by `x7 plan --out`; to apply a configuration, name it with -f", path)
	}
	return &plan, nil
}

// checkFresh refuses a plan that relies on something which has changed since the plan was made.
func checkFresh(plan *planner.Plan, base *state.Base) error {
	if plan.Serial != base.Records.Serial {
		return staleError("it or another has been applied already, so " + plan.Base)
	}
	for _, step := range plan.Transaction.Steps {
		dir := filepath.Dir(step.Path)
		if !step.CanStart() || schemas.RealPath(dir) != dir {
			return staleError(step.Path)
		}
		missing, _, _ := disk.MissingFolders(dir)
		if len(missing) > 0 && missing[0] != base.StateDir && !slices.Contains(plan.Transaction.MakeFolders, missing[0]) {
			return staleError(missing[0])
		}
	}
	for path, sum := range plan.Unchanged {
		if found, err := disk.Read(path); err != nil || disk.Sum(found.Data) != sum {
			return staleError(path)
		}
	}
	for name, target := range plan.Links {
		if targetNow, _ := disk.Resolve(name); targetNow != target {
			return staleError(name)
		}
	}
	if plan.SharedClaims != base.Others.ClaimsDigest(plan.Paths()) {
		return staleError("what another installation wants in its files")
	}
	if plan.Records != nil && plan.SharedGitHooks != base.Others.GitWantsDigest(state.ReposOfEither(base.Records, *plan.Records)) {
		return staleError("what another installation wants in its git hooks")
	}
	return nil
}

func staleError(what string) error {
	return fmt.Errorf("the plan is stale: %s %w. Make a new one with `x7 plan --out FILE`", what, journal.ErrChanged)
}
