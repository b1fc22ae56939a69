#!/bin/sh
# Plays Cursor sessions against the changelog guard. Usage: run.sh [bash|pwsh]
set -eu
. "$(dirname "$0")/../sandbox.sh"
shell=${1:-bash}
need "$shell"
export POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off

# expect SCRIPT PAYLOAD PATTERN: fires an installed hook. A script that broke would also give {},
# so any message on stderr is a failure here.
expect() {
	reply=$(printf '%s' "$2" | fire .cursor/hooks.json "$1" 2>"$work/stderr")
	echo "$1: $reply"
	[ ! -s "$work/stderr" ] || fail "$(cat "$work/stderr")"
	echo "$reply" | grep -qx "$3" || fail "the reply should match $3"
}
quiet() { expect check-changelog '{"status": "completed"}' '{}'; }
reminds() { expect check-changelog '{"status": "completed"}' '{"followup_message":".*CHANGELOG.md.*"}'; }

# saved HHMM FILE: gives a file a time of day, so that the story need not sleep.
saved() { mkdir -p "$(dirname "$2")" && touch -t "20200101$1" "$2"; }

new_repo "my [game]"
cp -R "$here/.cursor" "$here/x7.yaml" .
printf '{"shell": "%s"}\n' "$shell" >.cursor/local-env.json
# Without their twins, only the chosen shell's scripts can answer.
if [ "$shell" = bash ]; then rm .cursor/hooks/*.ps1; else rm .cursor/hooks/*.sh; fi
show x7 apply
cat .cursor/hooks.json
grep -q '"loop_limit": 1' .cursor/hooks.json || fail "the reminder could loop"

say "A session starts at 10:00. An edit left from before it is not this session's."
saved 0800 CHANGELOG.md
saved 0900 old.gd
expect session-init '{"composer_mode": "agent", "note": "é中"}' '{}'
[ -e .cursor/changelog/.session-start ] || fail "the session's start was not noted"
saved 1000 .cursor/changelog/.session-start
saved 1010 .godot/cache.cfg
saved 1010 notes.txt
quiet

say "The agent edits a script, and is reminded until it updates the changelog."
saved 1020 "scenes/the player.gd"
reminds
saved 1030 CHANGELOG.md
quiet

say "It edits again, and says that no entry is needed."
saved 1040 project.godot
reminds
touch .cursor/changelog/.changelog-ack
quiet

say "The next session forgets that. It is in ask mode, so it switches the check off."
expect session-init '{"composer_mode": "ask"}' '{"env":{"CURSOR_SKIP_CHANGELOG":"1"}}'
[ ! -e .cursor/changelog/.changelog-ack ] || fail "the last session's ack is still there"
[ -n "$(find .cursor/changelog/.session-start -newer project.godot)" ] || fail "the session's start was not renewed"
saved 1000 .cursor/changelog/.session-start
(export CURSOR_SKIP_CHANGELOG=1 && quiet)
if git status --porcelain --untracked-files=all | grep -e changelog/ -e local-env; then fail "git should ignore these"; fi

say "A mistake in local-env.json is explained, and blocks nothing."
echo '{"shell": "fish"}' >.cursor/local-env.json
reply=$(echo '{}' | fire .cursor/hooks.json check-changelog 2>"$work/stderr")
[ "$reply" = '{}' ] || fail "the reply was $reply"
grep 'unknown shell "fish"' "$work/stderr" || fail "the cause was not named"
say "The guard works under $shell."
