#!/bin/sh
# x7's main job from start to end, in a temporary folder and home. It needs Go, git and sh.
set -eu
. "$(dirname "$0")/sandbox.sh"

# briefly COMMAND...: prints a command, runs it, and prints only the last line of its output.
briefly() {
	printf '$ %s\n' "$*"
	"$@" >"$work/out" 2>"$work/err" || fail "$(cat "$work/err")"
	tail -n 1 "$work/out"
}

new_repo project
mkdir .claude
cat >.claude/settings.json <<'END'
{
    "model":       "opus",
    "permissions": { "allow": ["Bash(go test:*)", "Read"] },

    "hooks": {
        "Stop": [
            { "hooks": [{ "type": "command", "command": "echo done" }] }
        ]
    }
}
END
cp .claude/settings.json "$work/before.json"
printf 'repos: [.]\neditors: [claude]\n' >x7.yaml

say "The project has a hand-formatted .claude/settings.json, and this x7.yaml:"
cat x7.yaml

say "The plan shows what would change. x7 only inserts, in the file's own style."
echo '$ x7 plan'
x7 plan >"$work/plan"
# The diff is cut after its first event, and paths are shortened.
awk '/"UserPromptSubmit"/ { print "[... and likewise for four more events]"; cut = 1 } /^$/ { cut = 0 } !cut' "$work/plan" |
	sed "s|$PWD/||g; s|$HOME|~|g"

say "It is safe to try: destroy gives back every byte."
briefly x7 apply
briefly x7 destroy
show cmp .claude/settings.json ../before.json || fail "destroy did not restore settings.json"
briefly x7 apply

say "An agent writes the first 3 lines of greet.py, and you add the last 2."
claude_writes .claude/settings.json greet.py "def greet(name):" "    text = 'Hello, ' + name" "    return text"
printf '%s\n' "who = input()" "print(greet(who))" >>greet.py
cat greet.py

say "Commit as usual. The message ends with the number of lines that the agent wrote."
commit_counts 3 >"$work/commit"
printf '%s\n' "$(cat "$work/commit")" # without the blank line that git adds
