package main

import (
	"maps"
	"testing"
)

// These stories both apply files and count commits, so they have the verbs of either kind.
func TestSharedAndMovedBases(t *testing.T) {
	verbs := countingVerbs()
	maps.Copy(verbs, applyVerbs())
	runScripts(t, "bases", verbs)
}
