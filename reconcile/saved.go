package reconcile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

const maxPlanSize = 256 << 20

// Save writes the plan for ReadPlan. Only its owner may read the file, since it holds the whole
// text of the files that change.
func (p *Plan) Save(path string) error {
	if p.work.checkOnly || p.work.undoing {
		return errors.New("a plan to undo, or of tracked files alone, cannot be saved")
	}
	data, err := json.Marshal(p.work)
	if err != nil {
		return err
	}
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	if path, err = disk.Resolve(path); err != nil {
		return err
	}
	step := journal.Step{Path: path}
	step.After.Entry = entry.Entry{Kind: entry.File, Mode: 0o600, Data: append(data, '\n')}
	if disk.Exists(path) {
		step.Before.Kind = entry.File
		if step.Before.Sum, err = disk.SumFile(path); err != nil {
			return err
		}
	}
	return journal.Writer{}.Apply(journal.Transaction{Steps: []journal.Step{step}}, store.Documents{})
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
