package reconcile

import (
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

// Bases returns the user's bases, the newest last. One may have been deleted since it was listed.
func Bases(m schemas.Machine) ([]string, error) {
	list, err := state.ReadBaseList(m)
	return list.Doc.Bases, err
}
