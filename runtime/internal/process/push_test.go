package process

import (
	"strings"
	"testing"
)

func TestIsDryRun(t *testing.T) {
	for args, want := range map[string]bool{
		"origin main": false, "--dry-run": true, "origin --dry": true, "-n": true, "-fnu origin": true,
		"-n --no-dry-run": false, "--no-verify": false, "-onote": false, "-o -n": false, "-- -n": false, "--delete origin n": false,
	} {
		if got := (Git{Command: "push", Args: strings.Fields(args)}).IsDryRun(); got != want {
			t.Errorf("git push %s: got %v, want %v", args, got, want)
		}
	}
}
