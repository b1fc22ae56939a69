package trial

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
	"github.com/x7-code-line/x7/reconcile/internal/program"
	"github.com/x7-code-line/x7/schemas"
)

const (
	maxOutput = 1 << 20
	// patience is how long output may stay open after the hook has ended.
	patience = time.Second
)

// Run is what one run of a command has left.
type Run struct {
	Shell, Dir     string // Shell is "" if there was none
	Stdout, Stderr string
	Status         int    // -1 if it did not exit by itself
	Ending         string // why, in that case
	Duration       time.Duration

	TimedOut, Truncated bool
	Lingers             bool // something that it started still holds its output
}

func execute(ctx context.Context, launch survey.Launch, stdin string, limit time.Duration) (*Run, error) {
	argv := arguments(launch)
	run := &Run{Dir: launch.Machine.Dir, Status: -1}
	path, found := program.Find(launch.Machine, argv[0])
	if !found {
		run.Ending = fmt.Sprintf("%q is not an executable file, or not on PATH", argv[0])
		return run, nil
	}
	if !launch.Direct {
		run.Shell = path
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var stdout, stderr capped
	cmd := exec.CommandContext(limited, path, argv[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = launch.Machine.Dir, launch.Machine.Env, patience
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	isolate(cmd, launch)
	start := time.Now()
	err := cmd.Run()
	run.Duration, run.Lingers = time.Since(start), errors.Is(err, exec.ErrWaitDelay)
	run.Stdout, run.Stderr, run.Truncated = stdout.text.String(), stderr.text.String(), stdout.cut || stderr.cut
	if run.Lingers {
		run.Duration -= patience
	}
	switch {
	case ctx.Err() != nil:
		return nil, errors.New("interrupted: the hook's process group was killed")
	case limited.Err() != nil && err != nil && !run.Lingers:
		run.TimedOut = true
	case cmd.ProcessState == nil:
		run.Ending = "it could not start: " + err.Error()
	default:
		run.Status, run.Ending = cmd.ProcessState.ExitCode(), "it ended with "+cmd.ProcessState.String()
	}
	return run, nil
}

func arguments(launch survey.Launch) []string {
	switch {
	case launch.Direct:
		return append([]string{launch.Command}, launch.Args...)
	case launch.Shell == schemas.Cmd:
		return []string{"cmd", "/d", "/s", "/c", launch.Command}
	case launch.Shell == schemas.PowerShell:
		shell := "pwsh"
		if _, found := program.Find(launch.Machine, shell); !found {
			shell = "powershell"
		}
		return []string{shell, "-NoProfile", "-NonInteractive", "-Command", launch.Command}
	}
	return []string{launch.POSIXShell, "-c", launch.Command}
}

// capped keeps the start of what is written to it, and never holds the writer up.
type capped struct {
	text strings.Builder
	cut  bool
}

func (c *capped) Write(data []byte) (int, error) {
	room := maxOutput - c.text.Len()
	c.text.Write(data[:min(room, len(data))])
	c.cut = c.cut || len(data) > room
	return len(data), nil
}
