#!/usr/bin/env bash
# sessionStart: notes when the session began, and excuses one that cannot edit.
set -euo pipefail
state=$(dirname "$0")/../changelog
payload=$(cat)

mkdir -p "$state"
rm -f "$state/.changelog-ack"
touch "$state/.session-start"

# Inside a JSON string the quotes would be escaped, so only the key itself can match.
mode='"composer_mode"[[:space:]]*:[[:space:]]*"([^"]+)"'
if [[ $payload =~ $mode && ${BASH_REMATCH[1]} != agent ]]; then
	echo '{"env": {"CURSOR_SKIP_CHANGELOG": "1"}}'
else
	echo '{}'
fi
