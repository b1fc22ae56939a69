#!/bin/sh
# x7's main job from start to end, in a temporary folder and home. It needs Go, git and sh.
set -eu
. "$(dirname "$0")/sandbox.sh"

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

say "The plan shows every byte that would change."
show x7 plan

say "Apply it. A second plan is then empty."
show x7 apply
show x7 plan --detailed-exitcode

say "An agent writes 3 lines, firing the hooks that were installed. Then you add 2."
claude_writes .claude/settings.json greet.py "def greet(name):" "    text = 'Hello, ' + name" "    return text"
printf '%s\n' "who = input()" "print(greet(who))" >>greet.py
cat greet.py

say "The commit counts the agent's lines alone."
commit_counts 3

say "Take x7 out again."
show x7 destroy
cmp .claude/settings.json "$work/before.json" || fail "destroy did not restore settings.json"
say ".claude/settings.json is byte for byte as it was."
