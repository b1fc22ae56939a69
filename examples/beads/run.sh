#!/bin/sh
# One declaration gives Claude Code and Gemini CLI the `bd prime` hook of the beads issue tracker,
# each with its own event names and unit of time. It also takes over an older spelling.
set -eu
. "$(dirname "$0")/../sandbox.sh"
need bd

claude=.claude/settings.local.json gemini=.gemini/settings.json
new_repo project
cp "$here/x7.yaml" .
mkdir .claude
mkdir -m 700 .beads
# With a PRIME.md, bd prints that and opens no database.
echo 'no-db: true' >.beads/config.yaml
echo 'Track your work with bd.' >.beads/PRIME.md
cat >$claude <<'END'
{
  "hooks": {
    "SessionStart": [{ "hooks": [{ "type": "command", "command": "bd prime --stealth" }] }]
  }
}
END
cp $claude "$work/before.json"

show x7 plan
show x7 apply
grep -q PreCompact $claude || fail "Claude's event is missing"
grep -q PreCompress $gemini || fail "Gemini's event is missing"
grep -qE '"timeout": 5\b' $claude || fail "Claude's timeout should be in seconds"
grep -qE '"timeout": 5000\b' $gemini || fail "Gemini's timeout should be in milliseconds"
if grep -e --stealth $claude; then fail "the older spelling is still there"; fi

for settings in $claude $gemini; do
	say "The hook in $settings prints:"
	echo '{}' | fire "$settings" "bd prime" | grep -F 'Track your work' || fail "bd prime did not run"
done

show x7 destroy
cmp $claude "$work/before.json" || fail "the older spelling was not put back"
[ ! -e $gemini ] || fail "$gemini was left behind"
say "Both editors ran bd prime, and destroy put back what was there."
