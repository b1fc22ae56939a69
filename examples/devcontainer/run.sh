#!/bin/sh
# A dev container whose image has x7 applied, before any repository exists. To use it, copy
# .devcontainer/ to a repository, and put an x7 built for Linux beside the Dockerfile.
#
# This script takes the Dockerfile's steps for x7 below a temporary root, with a new root and home for
# each new container. It starts no container: the Dockerfile and devcontainer.json have not been tested.
set -eu
. "$(dirname "$0")/../sandbox.sh"

settings=$X7_SYSTEM_ROOT/etc/claude-code/managed-settings.d/x7.json

# create_container NAME
create_container() {
	rm -rf "$X7_SYSTEM_ROOT"
	mkdir -p "$X7_SYSTEM_ROOT/etc/x7" "$work/$1"
	sed "s|/workspaces|$work/workspaces|" "$here/.devcontainer/x7.yaml" >"$X7_SYSTEM_ROOT/etc/x7/x7.yaml"
	show x7 apply -f "$X7_SYSTEM_ROOT/etc/x7/x7.yaml"
	cp "$work/home/.gitconfig" "$work/$1/"
	export HOME="$work/$1" USERPROFILE="$work/$1"
}

say "The image is built. Then the workspace appears, and an agent writes 2 lines."
create_container first
new_repo workspaces/project
claude_writes "$settings" one.py "first = 1" "second = 2"
[ "$(git status --porcelain)" = "?? one.py" ] || fail "x7 changed the workspace"

say "It is rebuilt before any commit, and the agent writes 1 more."
rm -rf "$work/first"
create_container second
claude_writes "$settings" two.py "third = 3"
commit_counts 3
say "The count outlived the rebuild. Not run: Docker, the image and the mount."
