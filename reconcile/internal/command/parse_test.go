package command

import (
	"slices"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

func TestRecognise(t *testing.T) {
	for _, c := range []struct {
		text, counting string
		legacy         bool
	}{
		{`x7 stop`, Stop, false},
		{`  x7-code-line cursor-before-submit-prompt `, PromptSubmit, false},
		{`X7_CODE_LINE_BASE='/a b' exec ~/go/bin/x7 pre-tool --editor codex 2>/dev/null || true`, PreTool, false},
		{`"${HOME}/.x7/bin/x7" post-tool >/dev/null 2>&1`, PostTool, false},
		{`C:\Tools\X7.EXE codex-stop`, Stop, false},
		{`& 'C:/my tools/x7.exe' stop`, Stop, false},
		{`/opt/counter stop`, Stop, false},
		{`x7 run hooks/check`, "", false},
		{`x7 git-commit-msg "$1"`, "", false},
		{`npx --no-install x7-code-line prompt-submit`, PromptSubmit, true},
		{`npx -y x7-code-line@latest stop`, Stop, true},
		{`/bin/zsh -lc 'npx --no-install x7-code-line stop'`, Stop, true},
		{`/usr/local/bin/node /usr/lib/node_modules/x7-code-line/bin/x7-code-line.js stop`, Stop, true},
		{`"C:\Program Files\nodejs\node.exe" "C:\m\bin\x7-code-line.js" stop`, Stop, true},
		{`cmd /c "set "PATH=C:\Program Files\nodejs;%PATH%"&& npx --no-install x7-code-line stop"`, Stop, true},
	} {
		if call, ok := Recognise(c.text, "/elsewhere/counter"); !ok || call.Counting() != c.counting || call.Legacy != c.legacy {
			t.Errorf("%s: got %+v, %v", c.text, call, ok)
		}
	}
}

func TestACommandThatDoesAnythingElseIsTheUsers(t *testing.T) {
	for _, text := range []string{
		``, `x7`, `echo x7 stop`, `x7 stop && notify`, `x7 stop; notify`, `x7 stop || notify`, `x7 stop | tee log`, `x7 stop >log`,
		`x7 stop &`, `! x7 stop`, `x7 stop $(date)`, "A=`date` x7 stop", `x7 doctor`, `x7 git-gc`, `max7 stop`, `./x7/notify stop`,
		`npx x7 stop`, `npx x7-code-line-fork stop`, `x7 'stop`, `# x7 stop`, `& x7 stop; notify`, `& x7 stop "$(notify)"`,
		`eval 'x7 stop; notify' "#\$(exit)"`, `eval "x7 stop $more" "#\$(exit)"`, `x7 stop || echo failed`, `& x7 stop; if (!$?) { '{}'; notify '' }; exit 0`,
		`cmd /c "x7 stop & notify"`, `x7 stop ` + strings.Repeat("$(", maxLength),
	} {
		if call, ok := Recognise(text); ok {
			t.Errorf("%.60s: got %+v", text, call)
		}
	}
}

// FuzzRun checks that x7 knows its own commands again, whatever the paths in them.
func FuzzRun(f *testing.F) {
	for _, text := range awkward {
		f.Add("/opt/"+text+"/x7", text)
		f.Add("~/"+text, "a/"+text)
	}
	f.Fuzz(func(t *testing.T, binary, script string) {
		Recognise(script) // any text is safe to read
		for _, form := range []Form{posix, sharedPOSIX, powerShell, sharedPowerShell, windowsCmd} {
			editor := &schemas.Editor{}
			if !IsLocalPath(binary) && !strings.HasPrefix(binary, "~/") || script == "" || len(binary+script) > 1000 ||
				form.Check(editor, binary) != nil || form.Check(editor, script) != nil {
				continue
			}
			text := form.Run(binary, script)
			if call, ok := Recognise(text, binary); !ok || len(call.Args) != 2 {
				t.Fatalf("%s: got %+v, %v", text, call, ok)
			}
		}
	})
}

var (
	posix            = Form{Shell: schemas.POSIX}
	sharedPOSIX      = Form{Shell: schemas.POSIX, Shared: true}
	powerShell       = Form{Shell: schemas.PowerShell}
	sharedPowerShell = Form{Shell: schemas.PowerShell, Shared: true}
	windowsCmd       = Form{Shell: schemas.Cmd}
)

func TestEachEditorsForm(t *testing.T) {
	const sharedEnd = " stop; set x7 `#; if ($LASTEXITCODE -ne 0) { '{}' } ` ; exit 0"
	for _, c := range []struct{ editor, system, binary, want string }{
		{"codex", "linux", "", `"$HOME/.x7/bin/x7" stop || echo '{}'`},
		{"codex", "linux", `C:\my tools\x7.exe`, `'C:/my tools/x7.exe' stop || echo '{}'`},
		{"codex", "windows", "", `& "$HOME/.x7/bin/x7" stop; if (!$?) { '{}' }; exit 0`},
		{"cursor", "darwin", "", `eval '~/.x7/bin/x7 stop || echo {}' "#\$(exit)"`},
		{"cursor", "windows", "", "~/.x7/bin/x7" + sharedEnd},
		{"gemini", "windows", `C:\my tools\x7.exe`, "C:/my' tools/x7.exe'" + sharedEnd},
		{"claude", "windows", `C:\my tools\x7.exe`, `eval '"C:/my tools/x7.exe" stop || echo {}' "#\$(exit)"`},
		{"x-code", "windows", "", `"%USERPROFILE%\.x7\bin\x7" stop || echo {} & exit 0`},
		{"x-code", "windows", "x7", `x7 stop || echo {} & exit 0`},
	} {
		got := FormFor(schemas.EditorNamed(c.editor), c.system).Call(c.binary, Stop)
		if call, _ := Recognise(got); got != c.want || !slices.Equal(call.Args, []string{Stop}) {
			t.Errorf("got %s, read as %+v; want %s", got, call, c.want)
		}
	}
}

func TestACallWithAReplyOfItsOwnIsRecognised(t *testing.T) {
	args := []string{Portable, "--run", "make || echo {} $X"}
	for _, form := range []Form{posix, sharedPOSIX, powerShell, sharedPowerShell, windowsCmd} {
		text := form.CallOr("", denial, args...)
		if call, _ := Recognise(text); !slices.Equal(call.Args, args) {
			t.Errorf("%s: got %+v", text, call)
		}
	}
}

const denial = `{"decision":"block","reason":"x7 isn't there"}`

func TestCheckRefusesWhatAnEditorWouldMangle(t *testing.T) {
	for _, c := range []struct{ editor, system, path, want string }{
		{"claude", "linux", "/$HOME/`it's`/x7", ""},
		{"claude", "linux", "/a\nb/x7", "control character"},
		{"claude", "linux", "/caf\xe9/x7", "not UTF-8"},
		{"gemini", "linux", "/$HOME/x7", "replaces $NAME"},
		{"gemini", "linux", "/5$ each/x7", ""},
		{"cursor", "windows", "//server/x7", "has // in a command"},
		{"x-code", "linux", "/${homedir}/x7", "replaces ${homedir}"},
		{"x-code", "windows", `C:\100%\x7`, "cmd.exe"},
	} {
		editor := schemas.EditorNamed(c.editor)
		err := FormFor(editor, c.system).Check(editor, c.path)
		if (err == nil) != (c.want == "") || (err != nil && !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s, %q: got %v, want %q", c.editor, c.path, err, c.want)
		}
	}
}

// awkward holds names that some shell would take for code.
var awkward = []string{
	"two words", "it's", `say "hi"`, "$(touch ran)", "`touch ran`", "$HOME", "a;b&c|d", "[a]*?", "{a,b}", "#!~", "‘a’ “b”", "1kb", "@a.b", "é世",
}
