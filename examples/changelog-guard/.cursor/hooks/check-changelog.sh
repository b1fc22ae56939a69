#!/usr/bin/env bash
# stop: asks for a changelog entry if a source file is newer than both the session and the changelog.
set -euo pipefail
cd "$(dirname "$0")/../.."

extensions=(godot gd tscn tres res gdshader cfg json cs csproj sh ps1 py bat cmd)
skipped=(.git .cursor .godot node_modules vendor __pycache__ .venv venv bin obj build dist)
start=.cursor/changelog/.session-start

if [[ ${CURSOR_SKIP_CHANGELOG:-} == 1 || -e .cursor/changelog/.changelog-ack || ! -e $start ]]; then
	echo '{}'
	exit
fi

folders=(-false) sources=(-false) newer=(-newer "$start")
for name in "${skipped[@]}"; do folders+=(-o -iname "$name"); done
for extension in "${extensions[@]}"; do sources+=(-o -iname "*.$extension"); done
if [[ -e CHANGELOG.md ]]; then newer+=(-newer CHANGELOG.md); fi

# A folder that cannot be read must not hide a change in another.
changed=$(find . -type d \( "${folders[@]}" \) -prune -o -type f \( "${sources[@]}" \) "${newer[@]}" -print -quit || true)
if [[ -n $changed ]]; then
	echo '{"followup_message": "Source files changed in this session. Add an entry to CHANGELOG.md, or create .cursor/changelog/.changelog-ack if none is needed."}'
else
	echo '{}'
fi
