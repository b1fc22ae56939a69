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
		for _, shell := range []schemas.Shell{schemas.POSIX, schemas.PowerShell, schemas.Cmd} {
			editor := &schemas.Editor{}
			if !IsLocalPath(binary) && !strings.HasPrefix(binary, "~/") || script == "" || len(binary+script) > 1000 ||
				Check(schemas.Machine{}, editor, shell, binary) != nil || Check(schemas.Machine{}, editor, shell, script) != nil {
				continue
			}
			text := Run(shell, binary, script)
			if call, ok := Recognise(text, binary); !ok || len(call.Args) != 2 {
				t.Fatalf("%s: got %+v, %v", text, call, ok)
			}
		}
	})
}

func TestCallInEachShell(t *testing.T) {
	for _, c := range []struct {
		shell        schemas.Shell
		binary, want string
	}{
		{schemas.POSIX, "", `"$HOME/.x7/bin/x7" stop || echo '{}'`},
		{schemas.POSIX, `C:\my tools\x7.exe`, `'C:/my tools/x7.exe' stop || echo '{}'`},
		{schemas.PowerShell, "", `& "$HOME/.x7/bin/x7" stop; if (!$?) { '{}' }; exit 0`},
		{schemas.Cmd, "", `"%USERPROFILE%\.x7\bin\x7" stop || echo {} & exit 0`},
		{schemas.Cmd, "x7", `x7 stop || echo {} & exit 0`},
	} {
		got := Call(c.shell, c.binary, Stop)
		if call, _ := Recognise(got); got != c.want || !slices.Equal(call.Args, []string{Stop}) {
			t.Errorf("got %s, read as %+v; want %s", got, call, c.want)
		}
	}
}

func TestCheckRefusesWhatAnEditorWouldMangle(t *testing.T) {
	for _, c := range []struct {
		editor           string
		shell            schemas.Shell
		home, path, want string
	}{
		{"claude", schemas.POSIX, "/a$b", "/$HOME/`it's`/x7", ""},
		{"claude", schemas.POSIX, "/a", "/a\nb/x7", "control character"},
		{"claude", schemas.POSIX, "/a", "/caf\xe9/x7", "not UTF-8"},
		{"gemini", schemas.POSIX, "/a", "/$HOME/x7", "replaces $NAME"},
		{"gemini", schemas.POSIX, "/a", "/5$ each/x7", ""},
		{"gemini", schemas.POSIX, "/$(a)", "", "pastes HOME"},
		{"gemini", schemas.POSIX, "/$(a)", "x7", ""},
		{"gemini", schemas.PowerShell, `C:\Users\a`, "", ""},
		{"gemini", schemas.PowerShell, `C:\Users\“a”`, "", "pastes HOME"},
		{"cursor", schemas.PowerShell, "/a", "//server/x7", "has // in a command"},
		{"x-code", schemas.POSIX, "/a", "/${homedir}/x7", "replaces ${homedir}"},
		{"x-code", schemas.Cmd, "/a", `C:\100%\x7`, "cmd.exe"},
	} {
		err := Check(schemas.Machine{Env: []string{"HOME=" + c.home}}, schemas.EditorNamed(c.editor), c.shell, c.path)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s, %q: got %v, want %q", c.editor, c.path, err, c.want)
		}
	}
}

// awkward holds names that some shell would take for code.
var awkward = []string{
	"two words", "it's", `say "hi"`, "$(touch ran)", "`touch ran`", "$HOME", "a;b&c|d", "[a]*?", "{a,b}", "#!~", "‘a’ “b”", "1kb", "@a.b", "é世",
}
