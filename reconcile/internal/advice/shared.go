package advice

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/state"
)

// OnSharedBinary warns before the git hooks of a base that another home folder uses too, as a container's
// host does, are made to call x7 by another name.
func OnSharedBinary(base *state.Base, config *desired.State) []string {
	before, otherHomes := base.Records.GitWants, slices.Sorted(maps.Keys(base.Records.OtherHomes))
	if before == nil || before.Binary == config.Binary || config.Binary == "" || len(otherHomes) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The git hooks will call %s, and they also serve the home folder %s, where commits get no trailer "+
		"unless that program is there too. Leave `binary` and X7_BINARY unset, and each side uses its own launcher.",
		config.Binary, strings.Join(otherHomes, " and "))}
}
