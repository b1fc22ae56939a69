#!/bin/sh
# A guard, a formatter and session context, written once as for Claude Code, serve four agents.
set -eu
. "$(dirname "$0")/../sandbox.sh"
need gofmt

new_repo project
cp -R "$here/x7.yaml" "$here/hooks" .
show x7 apply
git add -A
git commit -q -m "Add hooks"

# all_say VERDICT ARGS...: tries a hook in each agent, and demands one verdict of all four.
all_say() {
	verdict=$1
	shift
	show x7 doctor test "$@" | tee "$work/table"
	[ "$(grep -c "  $verdict" "$work/table")" = 4 ] || fail "all four should say $verdict"
}

say "The guard denies a command and a file in every agent, and has no objection to the rest."
all_say deny --hook guard --command 'rm -rf build'
all_say deny --hook guard --path config/.env
all_say 'no decision' --hook guard --command 'go test ./...'

say "Each agent's model gets the context."
all_say 'context  The branch is' --hook context

say "Claude Code writes a Go file from a subfolder, and the formatter tidies it."
mkdir cmd
(cd cmd && claude_writes ../.claude/settings.json main.go 'package main' 'func  main( ){ }')
printf '{"session_id": "example", "cwd": "%s", "tool_name": "Write", "tool_input": {"file_path": "main.go"}}' "$PWD/cmd" |
	(cd cmd && fire ../.claude/settings.json "--name format")
cat cmd/main.go
grep -qx 'func main() {}' cmd/main.go || fail "the file was not formatted"

say "One set of scripts served all four agents."
