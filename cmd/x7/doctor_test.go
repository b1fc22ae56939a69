package main

import (
	"os"
	"regexp"
	"slices"
	"testing"
)

func TestDoctor(t *testing.T) { runScripts(t, "doctor", applyVerbs()) }

func TestTheManualListsEveryCode(t *testing.T) {
	t.Parallel()
	codes := func(file, pattern string) (found []string) {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(text, -1) {
			found = append(found, string(match[1]))
		}
		return found
	}
	defined := codes("../../reconcile/internal/doctor/finding/finding.go", `= "([A-Z7]{3}\d{3})"`)
	if listed := codes("../../docs/doctor.md", `(?m)^\| ([A-Z7]{3}\d{3}) \|`); len(defined) == 0 || !slices.Equal(listed, defined) {
		t.Errorf("docs/doctor.md lists %v, and the codes are %v", listed, defined)
	}
}
