package runtime_test

import (
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/runtime"
)

func TestAScriptsReplyIsPassedOnAndItsFailureBlocksNothing(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("bash is not installed")
	}
	r := newReportRepo(t)
	r.write("hooks/echo.sh", "cat\n")
	r.write("hooks/fail.sh", `echo '{"decision": "block"}'; exit 2`)
	run := func(script string) (string, error) {
		reply, err := runtime.RunScript(t.Context(), runtime.ScriptOptions{
			Machine: r.machine, Script: script, Stdin: strings.NewReader(`{"a": 1}`), Stderr: io.Discard,
		})
		return string(reply), err
	}
	reply, err := run("hooks/echo")
	r.must(err)
	expectReported(r, "the reply", reply, `{"a":1}`)
	reply, err = run("hooks/fail")
	r.expectError(err, "exit status 2")
	expectReported(r, "the reply after a failure", reply, "{}")
}
