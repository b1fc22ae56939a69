#!/bin/sh
# chezmoi manages one hook and one permission in ~/.claude/settings.json, through a modify_ script
# that calls `x7 filter`. Claude Code goes on writing the rest of that file.
# To use it, copy what is in source/ to your chezmoi source folder.
set -eu
. "$(dirname "$0")/../sandbox.sh"
need chezmoi

settings=$HOME/.claude/settings.json
mkdir -p "$HOME/.claude" "$HOME/.local/share"
cp -R "$here/source" "$HOME/.local/share/chezmoi"
cat >"$settings" <<'END'
{
	"model":   "opus",
	"hooks": {
		"SessionStart": [{ "hooks": [{ "type": "command", "command": "git status" }] }]
	}
}
END

say "chezmoi shows what x7 would change, and applies it."
show chezmoi diff --no-pager --use-builtin-diff
show chezmoi apply
grep -qF 'Bash(go test:*)' "$settings" || fail "the permission is missing"
[ "$(grep -o '"git status[^"]*"' "$settings")" = '"git status --short --branch"' ] || fail "the hook was not replaced"

say "Claude Code changes its own setting. That is not drift."
sed 's/"opus"/"sonnet"/' "$settings" >edited && cat edited >"$settings"
show chezmoi verify
grep -qF '"model":   "sonnet"' "$settings" || fail "the formatting was lost"

say "On a new machine there is no file yet."
rm "$settings"
show chezmoi apply --force
grep -F 'git status --short --branch' "$settings"
[ ! -e "$HOME/.x7" ] || fail "filter left state behind"
say "chezmoi is in step, and x7 kept no state."
