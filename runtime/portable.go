package runtime

import (
	"context"
	"fmt"
	"io"

	"github.com/x7-code-line/x7/runtime/internal/portable"
	"github.com/x7-code-line/x7/schemas"
)

// PortableOptions is one call of a hook that is declared with `portable: true`.
type PortableOptions struct {
	Machine schemas.Machine
	Args    []string  // Args are those of the installed command, from schemas.PortableCommand on.
	Stdin   io.Reader // Stdin holds the editor's payload, and need not end.
	Stderr  io.Writer // Stderr takes the script's own messages.
}

// RunPortable runs a portable hook's script, and returns the JSON object to give to the editor.
// A script that fails is no error: the reply then says what the hook's onError asks for.
// An error means that the arguments are not those of a portable hook.
func RunPortable(ctx context.Context, options PortableOptions) (reply string, err error) {
	hook, err := schemas.ParsePortableHook(options.Args)
	if err != nil {
		return "", err
	}
	owner := schemas.EditorNamed(hook.Editor)
	if owner == nil || owner.Translation == nil || len(owner.Events.Portable[hook.Event]) == 0 {
		return "", fmt.Errorf("this x7 knows no editor %q with the event %s", hook.Editor, hook.Event)
	}
	return portable.Call{Machine: options.Machine, Hook: hook, Owner: owner, Stderr: options.Stderr}.Serve(ctx, options.Stdin), nil
}
