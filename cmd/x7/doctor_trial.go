package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/reconcile"
	"github.com/x7-code-line/x7/schemas"
)

func newDoctorTestCommand(shared *doctorFlags) *cobra.Command {
	var options reconcile.TrialOptions
	var payload string
	var seconds float64
	cmd := &cobra.Command{
		Use:   "test --hook NAME | --event EVENT",
		Short: "Run one hook as its editor would",
		Long: `Run exactly one hook, in its editor's shell and with a realistic payload, and say what the editor
would make of its answer. The hook really runs, with whatever effects it has, trusted or not.
Exits 1 if the hook fails, and 2 for misuse. A decision, such as deny, is no failure.

A portable hook that you name as in x7.yaml runs once for each editor, and a table shows their
verdicts. Its --payload is in Claude Code's form, and needs only the fields that matter.`,
		Example: `  x7 doctor test --hook guard --command 'rm -rf /'
  x7 doctor test --event PreToolUse --hook project:PreToolUse:0:0
  x7 doctor test --event stop --editor claude --payload stop.json`,
	}
	cmd.Flags().StringVar(&options.Event, "event", "", "the `EVENT`, by the editor's name for it or by x7's")
	cmd.Flags().StringVar(&options.Hook, "hook", "", "the hook's `NAME` in x7.yaml, or its id as x7 doctor lists it")
	cmd.Flags().StringVar(&options.Command, "command", "", "for a portable hook: try it on this shell `COMMAND`, which is not run")
	cmd.Flags().StringVar(&options.Path, "path", "", "for a portable hook: try it on a write to this `FILE`, which is not made")
	cmd.Flags().StringVar(&options.File, "file", "", "the `FILE` that declares the hook")
	cmd.Flags().StringVar(&payload, "payload", "", "send the JSON in `FILE` (- for standard input) instead of a sample")
	cmd.Flags().Float64Var(&seconds, "timeout", 0, "kill the hook after so many `SECONDS` (default: as its editor would)")
	cmd.Flags().BoolVar(&options.IgnoreMatcher, "ignore-matcher", false, "run it even if its matcher does not surely match")
	return doctorCommand(cmd, func(cmd *cobra.Command) (failed bool, err error) {
		if given := slices.DeleteFunc([]string{options.Command, options.Path, payload}, func(value string) bool { return value == "" }); len(given) > 1 {
			return false, errors.New("--command, --path and --payload exclude each other")
		}
		if valid := seconds >= 0.001 && seconds <= 86400; cmd.Flags().Changed("timeout") && !valid {
			return false, errors.New("--timeout takes from 0.001 to 86400 seconds")
		}
		options.Editor, options.Timeout = shared.editor, time.Duration(seconds*float64(time.Second))
		if options.Machine, err = shared.machine(); err != nil {
			return false, err
		}
		if _, err := os.Stat(options.File); err == nil {
			options.File, _ = filepath.Abs(options.File) // otherwise it is taken from --cwd
		}
		if cmd.Flags().Changed("payload") {
			if options.Payload, err = readPayload(cmd.InOrStdin(), payload); err != nil {
				return false, fmt.Errorf("cannot read the payload: %w", err)
			}
		}
		return runTrial(cmd, options, shared.asJSON)
	})
}

// readPayload reads enough to tell that a payload is too large, and no more.
func readPayload(stdin io.Reader, name string) ([]byte, error) {
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		stdin = file
	}
	return io.ReadAll(io.LimitReader(stdin, 8<<20))
}

func runTrial(cmd *cobra.Command, options reconcile.TrialOptions, asJSON bool) (failed bool, err error) {
	out := cmd.OutOrStdout()
	announce := func(hook reconcile.FoundHook) {
		fmt.Fprintf(out, "Hook     %s of %s, at %s:%d\nCommand  %s\n", oneLine(hook.ID), hook.Editor, oneLine(hook.File), hook.Line, oneLine(hook.Command))
	}
	// The hook has its own process group, which a Ctrl-C would not reach.
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	verdicts, err := reconcile.TryPortableHook(ctx, options)
	if err == nil {
		return printVerdicts(out, verdicts, asJSON)
	}
	if !errors.Is(err, reconcile.ErrNotPortable) {
		return false, err
	}
	if !asJSON {
		options.Starting = announce
	}
	trial, err := reconcile.TryHook(ctx, options)
	if err != nil {
		return false, err
	}
	failed = hasFailed(trial)
	if asJSON {
		return failed, printJSON(out, struct {
			FormatVersion int `json:"format_version"`
			*reconcile.Trial
		}{schemas.FormatVersion, trial})
	}
	if trial.Dir == "" {
		announce(trial.Hook)
	}
	return failed, printTrial(out, trial)
}

func hasFailed(trial *reconcile.Trial) bool {
	return trial.Outcome == string(schemas.Failure) || trial.Fault != ""
}

func printTrial(out io.Writer, trial *reconcile.Trial) (err error) {
	row := func(label, text string) {
		if text = strings.TrimRight(text, "\r\n"); text != "" {
			_, err = fmt.Fprintf(out, "%-8s %s\n", label, strings.ReplaceAll(printable(text), "\n", "\n         "))
		}
	}
	row("Shell", trial.Shell)
	row("Folder", trial.Dir)
	row("Payload", string(trial.Payload))
	row("Matcher", strings.ReplaceAll(trial.Match, "-", " "))
	if trial.Status != nil {
		row("Status", fmt.Sprint(*trial.Status))
	}
	if trial.Dir != "" {
		row("Time", fmt.Sprintf("%d ms", trial.Milliseconds))
	}
	row("Stdout", trial.Stdout)
	row("Stderr", trial.Stderr)
	row("Outcome", map[string]string{
		"no-decision": "no decision: the editor carries on as usual, which is not an approval",
		"allow":       "allow: the tool runs without asking",
		"ask":         "ask: the user is asked",
		"deny":        "deny: the tool is blocked",
		"block":       "block: the prompt or the step does not go ahead",
		"continue":    "continue: the stop is blocked, and the agent goes on",
		"feedback":    "feedback: the model is told, after the tool has already run",
		"modify":      "modify: the editor goes on with what the hook has changed",
		"context":     "context: text is added for the model",
		"stop":        "stop: the agent's turn ends",
		"no-effect":   "no effect: an async hook cannot decide",
		"not-run":     "not run",
		"failure":     "failure",
	}[trial.Outcome])
	row("Reason", trial.Reason)
	for _, note := range trial.Notes {
		row("Note", note)
	}
	printFindings(out, trial.Findings)
	return err
}
