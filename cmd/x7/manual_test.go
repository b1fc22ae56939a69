package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// These tests follow each page of the manual as its reader would: from top to bottom, in one shell, with a new home
// folder. examples/README.md says which blocks are run, and how a page marks one that cannot be.

const projectRoot = "../.."

// contributorPages hold the commands for x7's own tests and benchmarks, which a test must not start again.
var contributorPages = []string{"architecture.md", "performance.md"}

// readerPrograms are all that is on PATH besides x7, so an example that calls sudo or npm fails and changes nothing.
var readerPrograms = []string{"git", "sh", "cat", "chmod", "dirname", "grep", "mkdir"}

// readerProject leaves the reader in ~/work/project, on a branch that has been pushed to a bare repository.
const readerProject = `
mkdir "$X7_SYSTEM_ROOT"
git init -q --bare ~/forge.git
for name in api web docs project; do git init -q ~/work/$name; done
cd ~/work/project
git checkout -q -b main
git remote add origin ~/forge.git
git commit -q --allow-empty -m Start
git tag v1.0
mkdir -p api/auth
printf '%s\n' 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 >a.txt
echo 'package auth' >api/auth/login.go
git add -A
git commit -q -m 'Add files' -m 'x7-ai-lines: 4'
git tag v1.1
git checkout -q -b feature
git push -q -u origin main feature
`

var (
	fencedBlock  = regexp.MustCompile("(?ms)^(?:<!-- ([^:\n]+): ([^\n]+) -->\n)?```(\\w*)\n(.*?)^```$")
	promptedLine = regexp.MustCompile(`(?m)^\$ (.*\n)`)
	machinePath  = regexp.MustCompile(`(^|[\s="'<>])(/etc/|/opt/)`)
)

// A manualBlock is a fenced block of a page, with the comment above it.
type manualBlock struct {
	mark, argument string
	language, text string
}

func blocksOf(page string) (blocks []manualBlock) {
	for _, match := range fencedBlock.FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, manualBlock{mark: match[1], argument: match[2], language: match[3], text: match[4]})
	}
	return blocks
}

// commands returns what the reader would type.
func (b manualBlock) commands() string {
	if b.language == "sh" {
		return b.text
	}
	var typed strings.Builder
	if b.language == "console" {
		for _, match := range promptedLine.FindAllStringSubmatch(b.text, -1) {
			typed.WriteString(match[1])
		}
	}
	return typed.String()
}

// readManual returns the text of the README and of each page, by its path.
func readManual(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	for _, pattern := range []string{"README.md", "docs/*.md"} {
		paths, err := filepath.Glob(filepath.Join(projectRoot, pattern))
		if err != nil || len(paths) == 0 {
			t.Fatalf("nothing matches %s: %v", pattern, err)
		}
		for _, path := range paths {
			pages[path] = readPage(t, path)
		}
	}
	return pages
}

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestTheCommandsInTheManualRun(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the manual's examples are for a POSIX shell")
	}
	t.Parallel()
	for path, page := range readManual(t) {
		script := scriptOf(t, page)
		if script == "" || slices.Contains(contributorPages, filepath.Base(path)) {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			if transcript, err := runAsReader(t, script); err != nil {
				t.Errorf("%v; examples/README.md says how to mark a block that cannot run:\n%s", err, transcript)
			}
		})
	}
}

func TestFollowingAPageStopsAtAFailingCommand(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the manual's examples are for a POSIX shell")
	}
	t.Parallel()
	for name, page := range map[string]string{
		"before &&":           "```sh\nx7 blame missing.txt && echo done\necho done\n```\n",
		"in a console block":  "```console\n$ x7 blame missing.txt\n```\n",
		"in a yaml block":     "```yaml\nrepo: [.]\n```\n",
		"that ends the shell": "```sh\nx7 version\nexit 0\nx7 version\n```\n",
		"for a saved file":    "<!-- saved as: x7.yaml -->\n```yaml\nrepo: [.]\n```\n```sh\nx7 validate\n```\n",
	} {
		if transcript, err := runAsReader(t, scriptOf(t, page)); err == nil || !strings.Contains(transcript, "+ x7 ") {
			t.Errorf("a failure %s gave the error %v after:\n%s", name, err, transcript)
		}
	}
}

func TestX7AcceptsTheCommandsThatAreNotRun(t *testing.T) {
	for path, page := range readManual(t) {
		for _, block := range blocksOf(page) {
			if block.mark != "not run" && block.mark != "saved as" {
				continue
			}
			for _, args := range callsOfX7(t, block.commands()) {
				if _, err := parseCall(args); err != nil {
					t.Errorf("%s: x7 %s: %v", path, strings.Join(args, " "), err)
				}
			}
		}
	}
}

// runAsReader runs a page's script in a throwaway home, and returns the commands with their output.
func runAsReader(t *testing.T, script string) (transcript string, err error) {
	t.Helper()
	dir := t.TempDir()
	env, err := cleanEnv(dir)
	if err != nil {
		t.Fatal(err)
	}
	const lastLine = "The page ends here."
	shell := exec.Command("sh", "-c", stopAtFailure(t, readerProject)+"set -x\n"+script+"echo "+lastLine)
	shell.Dir = dir
	shell.Env = append(env, "PATH="+readerPath(t))
	output, err := shell.CombinedOutput()
	transcript = strings.ReplaceAll(string(output), dir, "")
	if err == nil && !strings.Contains(transcript, lastLine) {
		err = errors.New("the shell ended before the page did")
	}
	return transcript, err
}

// scriptOf turns the blocks of a page into one shell script.
func scriptOf(t *testing.T, page string) string {
	t.Helper()
	var script strings.Builder
	for _, block := range blocksOf(page) {
		switch block.mark {
		case "":
			if block.language == "yaml" {
				script.WriteString(commandsToSave("example.yaml", block.text) + "x7 validate example.yaml\n")
			}
			script.WriteString(block.commands())
		case "after":
			script.WriteString(block.argument + "\n" + block.commands())
		case "saved as":
			script.WriteString(commandsToSave(block.argument, block.text))
		case "not run":
		default:
			t.Fatalf("a block has the unknown mark %q", block.mark)
		}
	}
	return stopAtFailure(t, machinePath.ReplaceAllString(script.String(), "${1}$$X7_SYSTEM_ROOT${2}"))
}

// commandsToSave writes text through an unquoted here-document, so that the shell fills in the temporary root.
func commandsToSave(path, text string) string {
	escaped := strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`").Replace(text)
	return fmt.Sprintf("mkdir -p \"$(dirname %[1]s)\"\ncat > %[1]s <<END_OF_BLOCK\n%[2]sEND_OF_BLOCK\n", path, escaped)
}

// stopAtFailure makes a script exit after any statement that fails. `set -e` would let `false && true` pass.
func stopAtFailure(t *testing.T, script string) string {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		t.Fatalf("%v in\n%s", err, script)
	}
	var checked strings.Builder
	for _, statement := range file.Stmts {
		checked.WriteString("{ ")
		if err := syntax.NewPrinter().Print(&checked, statement); err != nil {
			t.Fatal(err)
		}
		checked.WriteString("\n} || exit\n")
	}
	return checked.String()
}

// readerPath returns a PATH that holds only x7, under both of its names, and readerPrograms.
func readerPath(t *testing.T) string {
	t.Helper()
	programs := map[string]string{"x7": binary, "x7-code-line": binary}
	for _, name := range readerPrograms {
		path, err := exec.LookPath(name)
		if err != nil {
			t.Fatal(err)
		}
		programs[name] = path
	}
	dir := t.TempDir()
	for name, path := range programs {
		if err := os.Symlink(path, filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
