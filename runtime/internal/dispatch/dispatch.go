// Package dispatch runs a hook's script in the shell that suits the machine, and checks its reply.
//
// It reads the script's surroundings and starts one program. It writes no file.
package dispatch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/schemas"
)

const (
	// maxTime is for a caller with no timeout of its own. It is the longest default of any editor.
	maxTime = 10 * time.Minute
)

// Run runs a script with the payload on stdin, and returns its reply as one compact JSON object.
// The script's own messages go to stderr.
func Run(ctx context.Context, m schemas.Machine, name string, args []string, stdin io.Reader, stderr io.Writer) ([]byte, error) {
	// The payload is read first, so that the editor never writes into a closed pipe.
	input, err := payload.ReadRaw(stdin)
	if err != nil {
		return nil, err
	}
	stem, err := locate(m, name)
	if err != nil {
		return nil, err
	}
	argv, err := ScriptArgv(m, stem, stderr)
	if err != nil {
		return nil, err
	}
	script := filepath.FromSlash(argv[len(argv)-1])
	reply, err := execute(ctx, m, append(argv, args...), input, stderr)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", script, err)
	}
	reply, err = compactObject(reply)
	if err != nil {
		return nil, fmt.Errorf("%s: %w: it must print one JSON object, and anything else to stderr", script, err)
	}
	return reply, nil
}

// ScriptArgv returns the arguments that run the .sh or .ps1 of an absolute stem. The script is the last of them.
func ScriptArgv(m schemas.Machine, stem string, stderr io.Writer) ([]string, error) {
	script, sh, err := choose(m, stem)
	if err != nil {
		return nil, err
	}
	argv, err := sh.command(m, script)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", script, err)
	}
	if sh == bash && savedForWindows(script) {
		fmt.Fprintf(stderr, "x7: %q has CRLF line ends or a byte order mark, which bash may misread: save it as plain UTF-8 with LF\n", script)
	}
	return argv, nil
}

// savedForWindows looks for a fault that bash's own messages do not name. Such a script may still
// exit 0, having skipped its `set -e` or written to the wrong files.
func savedForWindows(script string) bool {
	text, _ := os.ReadFile(script)
	return bytes.Contains(text, []byte("\r\n")) || !bytes.Equal(AsUTF8(text), text)
}

// execute leaves the script in x7's process group, so that an editor that ends the hook ends it too.
func execute(ctx context.Context, m schemas.Machine, argv []string, input []byte, stderr io.Writer) ([]byte, error) {
	ctx, expire := context.WithTimeoutCause(ctx, maxTime, fmt.Errorf("still running after %v", maxTime))
	defer expire()
	output, err := Process{Argv: argv, Dir: m.Dir, Env: m.Env, Input: input}.Run(ctx)
	if len(output.Stderr) > 0 {
		fmt.Fprintf(stderr, "%s\n", bytes.TrimSuffix(output.Stderr, []byte("\n")))
	}
	if err == nil && output.Status != 0 {
		err = fmt.Errorf("failed: exit status %d", output.Status)
	}
	return output.Stdout, err
}

// compactObject compacts a reply, keeping its keys' order and its numbers as the script wrote them.
func compactObject(output []byte) ([]byte, error) {
	text := bytes.TrimSpace(AsUTF8(output))
	switch {
	case len(text) == 0:
		return nil, errors.New("no reply")
	case !utf8.Valid(text):
		return nil, errors.New("the reply is not UTF-8")
	}
	var reply bytes.Buffer
	if err := json.Compact(&reply, text); err != nil {
		return nil, fmt.Errorf("the reply %.60q is not JSON (%w)", text, err)
	}
	if text[0] != '{' {
		return nil, fmt.Errorf("the reply %.60q is not an object", text)
	}
	return reply.Bytes(), nil
}

// AsUTF8 follows a byte order mark. Windows PowerShell writes one, and often UTF-16.
func AsUTF8(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // These decoders never fail.
	return text
}
