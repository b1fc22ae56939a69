package reconcile

import (
	"encoding/json"
	"errors"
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
	"github.com/x7-code-line/x7/schemas"
)

const maxPlanSize = 256 << 20

// Save writes the plan for ReadPlan. Only its owner may read the file, since it holds the whole
// text of the files that change.
func (p *Plan) Save(path string) error {
	if p.work.Transaction == nil || p.work.checkOnly || p.work.undoing {
		return errors.New("only a plan to apply or destroy can be saved")
	}
	data, err := json.Marshal(p.work)
	if err != nil {
		return err
	}
	if len(data) >= maxPlanSize {
		return fmt.Errorf("it is past the limit of %d MiB: apply without saving it", maxPlanSize>>20)
	}
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	if path, err = disk.Resolve(path); err != nil {
		return err
	}
	step := journal.Step{Path: path}
	step.After.Entry = entry.Entry{Kind: entry.File, Mode: 0o600, Data: append(data, '\n')}
	switch {
	case p.work.concerns(path):
		return fmt.Errorf("%s is one of the files that x7 works on: choose another name", path)
	case !disk.Exists(filepath.Dir(path)):
		return fmt.Errorf("the folder %s does not exist", filepath.Dir(path))
	case disk.Exists(path):
		step.Before.Kind = entry.File
		if step.Before.Sum, err = disk.SumFile(path); err != nil {
			return fmt.Errorf("%s is not a file that x7 can replace: choose another name", path)
		}
	}
	return journal.Writer{}.Apply(journal.Transaction{Steps: []journal.Step{step}}, nil)
}

// concerns reports whether the plan was made from a file, or changes it.
func (w work) concerns(path string) bool {
	_, read := w.Unchanged[path]
	return read || slices.Contains([]string{schemas.ConfigFile, schemas.LocalConfigFile}, filepath.Base(path)) || path == w.config ||
		slices.ContainsFunc(w.Transaction.Steps, func(s journal.Step) bool { return s.Path == path })
}

// ReadPlan reads what Plan.Save wrote. A plan can write any file, so apply only one that you trust.
func ReadPlan(path string) (*Plan, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the plan: %w", err)
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > maxPlanSize {
		return nil, fmt.Errorf("%s is too large for a plan: the limit is %d MiB", path, maxPlanSize>>20)
	}
	var w work
	err = json.NewDecoder(transform.NewReader(io.LimitReader(file, maxPlanSize), unicode.BOMOverride(transform.Nop))).Decode(&w)
	if w.FormatVersion > schemas.FormatVersion {
		return nil, fmt.Errorf("%s has format %d, from a newer x7: upgrade x7, or make the plan again", path, w.FormatVersion)
	}
	if err != nil || w.FormatVersion < 1 || w.Transaction == nil || !filepath.IsAbs(w.Base) {
		return nil, fmt.Errorf("%s is not a whole plan saved by `x7 plan --out`; to apply a configuration, name it with -f", path)
	}
	return w.plan(), nil
}

// checkFresh refuses a plan that took something for granted which no longer holds.
func (s *site) checkFresh(w work) error {
	if w.Serial != s.records.Serial {
		return stale("it or another has been applied already, so " + w.Base)
	}
	for _, step := range w.Transaction.Steps {
		dir := filepath.Dir(step.Path)
		if step.Check() != nil || schemas.RealPath(dir) != dir {
			return stale(step.Path)
		}
		missing, _, _ := disk.MissingFolders(dir)
		if len(missing) > 0 && missing[0] != s.stateDir && !slices.Contains(w.Transaction.MakeFolders, missing[0]) {
			return stale(missing[0])
		}
	}
	for path, sum := range w.Unchanged {
		if found, err := disk.Read(path); err != nil || disk.Sum(found.Data) != sum {
			return stale(path)
		}
	}
	for name, target := range w.Links {
		if now, _ := disk.Resolve(name); now != target {
			return stale(name)
		}
	}
	if w.Shared != s.sharedDigest(w) {
		return stale("what another base wants in its files")
	}
	return nil
}

func stale(what string) error {
	return fmt.Errorf("the plan is stale: %s %w. Make a new one with `x7 plan --out FILE`", what, ErrStale)
}
