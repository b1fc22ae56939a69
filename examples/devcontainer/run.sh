#!/bin/sh
# A dev container that applies x7 when it is made. To use it, copy .devcontainer/ to a repository,
# and set X7_LINUX_BINARY on the host to the path of an x7 built for Linux.
#
# This script runs the postCreateCommand, with a new home standing in for each new container.
# It starts no container: the image and the mount in devcontainer.json have not been tested.
set -eu
. "$(dirname "$0")/../sandbox.sh"

# create_container NAME
create_container() {
	mkdir "$work/$1"
	cp "$work/home/.gitconfig" "$work/$1/"
	export HOME="$work/$1" USERPROFILE="$work/$1"
	lifecycle=$(sed -n 's/.*"postCreateCommand": "\(.*\)".*/\1/p' .devcontainer/devcontainer.json)
	echo "\$ $lifecycle"
	sh -c "$lifecycle"
}

new_repo workspace
cp -R "$here/.devcontainer" .
git add -A
git commit -q -m "Add a dev container"

say "The container is made, and an agent writes 2 lines."
create_container first
[ -z "$(git status --porcelain)" ] || fail "the workspace changed"
claude_writes "$HOME/.claude/settings.json" one.py "first = 1" "second = 2"

say "It is rebuilt before any commit, and the agent writes 1 more."
rm -rf "$work/first"
create_container second
claude_writes "$HOME/.claude/settings.json" two.py "third = 3"
commit_counts 3
say "The count outlived the rebuild. Not run: Docker, the image and the mount."
