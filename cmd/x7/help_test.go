package main

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"
)

func withDescendants(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, child := range cmd.Commands() {
		all = append(all, withDescendants(child)...)
	}
	return all
}

func TestEveryCommandIsUnderAHeading(t *testing.T) {
	for _, cmd := range newRootCommand().Commands() {
		if cmd.GroupID == "" && !cmd.Hidden {
			t.Errorf("%s is in none of helpGroups", cmd.Name())
		}
	}
}

func TestEveryCommandHasAnExampleThatX7Accepts(t *testing.T) {
	for _, cmd := range withDescendants(newRootCommand()) {
		showsItself := cmd.Hidden
		for _, args := range callsOfX7(t, cmd.Example) {
			called, err := parseCall(args)
			if err != nil {
				t.Errorf("%s: x7 %s: %v", cmd.CommandPath(), strings.Join(args, " "), err)
			}
			showsItself = showsItself || strings.HasPrefix(called.CommandPath(), cmd.CommandPath())
		}
		if !showsItself {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
	}
}

// parseCall returns the command that x7 would run, or its objection to the flags and arguments. It runs nothing.
func parseCall(args []string) (*cobra.Command, error) {
	called, rest, err := newRootCommand().Find(args)
	if err != nil || called.DisableFlagParsing {
		return called, err
	}
	called.InitDefaultHelpFlag()
	if err := called.ParseFlags(rest); err != nil {
		return called, err
	}
	return called, errors.Join(called.ValidateArgs(called.Flags().Args()), called.ValidateFlagGroups())
}

// callsOfX7 returns the arguments of each call of x7 in a shell script.
func callsOfX7(t *testing.T, script string) (calls [][]string) {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		t.Fatalf("%v in\n%s", err, script)
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "x7" {
			args := []string{}
			for _, word := range call.Args[1:] {
				args = append(args, strings.Trim(script[word.Pos().Offset():word.End().Offset()], `'"`))
			}
			calls = append(calls, args)
		}
		return true
	})
	return calls
}

// The code calls an installation's folder its base. Users meet the word only as a key or a value of x7.yaml.
func TestHelpDoesWithoutTheWordBase(t *testing.T) {
	jargon := regexp.MustCompile(`(?i)\b(a|the|this|that|another|your|every|each) bases?\b`)
	for _, cmd := range withDescendants(newRootCommand()) {
		if found := jargon.FindString(strings.Join(strings.Fields(cmd.Long+" "+cmd.UsageString()), " ")); found != "" {
			t.Errorf("the help of %s says %q", cmd.CommandPath(), found)
		}
	}
}
