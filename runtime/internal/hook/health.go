package hook

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/logbook"
	"github.com/x7-code-line/x7/schemas"
)

// Health gathers what the hooks have recorded about themselves in a base's log and its repositories. It writes nothing.
func Health(base schemas.Base) (schemas.Health, error) {
	health := schemas.Health{LastCall: map[string]time.Time{}, Faults: logbook.Book{Dir: base.StateDir}.Faults()}
	gather := func(tx *linedb.Tx) {
		for editor, heard := range tx.Conversations.Editors() {
			if heard.After(health.LastCall[editor]) {
				health.LastCall[editor] = heard
			}
		}
		health.Unhooked = append(health.Unhooked, tx.Commits.Unhooked()...)
	}
	err := linedb.ReadFormat1(base.StateDir, gather)
	for _, project := range base.Projects {
		err = errors.Join(err, linedb.Read(project.GitDir, gather))
	}
	slices.SortStableFunc(health.Unhooked, func(a, b schemas.UnhookedCommit) int { return cmp.Compare(a.Time.Unix(), b.Time.Unix()) })
	return health, err
}
