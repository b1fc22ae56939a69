package runtime

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/x7-code-line/x7/runtime/internal/dispatch"
	"github.com/x7-code-line/x7/schemas"
)

// ScriptOptions names a hook's script and what it is given.
type ScriptOptions struct {
	Machine schemas.Machine
	Script  string    // Script is a path, with or without .sh or .ps1.
	Args    []string  // Args are passed on to the script.
	Stdin   io.Reader // Stdin holds the editor's payload, and need not end.
	Stderr  io.Writer // Stderr takes the script's own messages.
}

// RunScript runs the .sh or .ps1 that suits the machine, and returns the JSON object that it printed.
// The reply is always fit to give to an editor: with an error it is {}, which blocks nothing.
func RunScript(ctx context.Context, options ScriptOptions) (reply json.RawMessage, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
		if err != nil {
			reply = json.RawMessage("{}")
		}
	}()
	return dispatch.Run(ctx, options.Machine, options.Script, options.Args, options.Stdin, options.Stderr)
}
