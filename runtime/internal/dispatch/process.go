package dispatch

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"time"
)

const (
	maxReply  = 4 << 20
	maxStderr = 64 << 10
	// outputGrace is how long the script's children may hold its output open after it has ended.
	outputGrace = 500 * time.Millisecond
)

// A Process is one run of a hook's script.
type Process struct {
	Argv  []string
	Dir   string
	Env   []string
	Input []byte
	// EndChildren has all that the script has started ended along with it, if it is stopped.
	EndChildren bool
}

// Output is what a Process has left.
type Output struct {
	Status         int
	Stdout, Stderr []byte
}

// Run returns an error unless the script has exited by itself, with whatever status. The script gets
// pipes of its own: a child left holding the editor's would keep the editor waiting.
func (p Process) Run(ctx context.Context) (Output, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	reply := cappedBuffer{limit: maxReply, onOverflow: func() { stop(fmt.Errorf("its reply is over %d MiB", maxReply>>20)) }}
	messages := cappedBuffer{limit: maxStderr, onOverflow: func() {}}

	cmd := exec.CommandContext(ctx, p.Argv[0], p.Argv[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = p.Dir, append([]string{}, p.Env...), outputGrace
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(p.Input), &reply, &messages
	if p.EndChildren {
		endTreeOnCancel(cmd)
	}
	err := cmd.Run()
	output := Output{Stdout: reply.data, Stderr: messages.data}
	if cause := context.Cause(ctx); cause != nil {
		return output, fmt.Errorf("stopped: %w", cause)
	}
	if cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		return output, fmt.Errorf("failed: %w", err)
	}
	output.Status = cmd.ProcessState.ExitCode()
	return output, nil
}

// cappedBuffer keeps the start of what is written to it, and drops the rest.
type cappedBuffer struct {
	data       []byte
	limit      int
	onOverflow func()
}

func (c *cappedBuffer) Write(p []byte) (int, error) {
	room := c.limit - len(c.data)
	c.data = append(c.data, p[:min(room, len(p))]...)
	if len(p) > room {
		c.onOverflow()
	}
	return len(p), nil
}
