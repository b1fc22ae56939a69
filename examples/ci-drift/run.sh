#!/bin/sh
# A CI step that fails when the committed hook files no longer match x7.yaml:
#
#     x7 plan --tracked-only --detailed-exitcode
#
# --tracked-only leaves out what a fresh clone never has: git hooks, the launcher and x7's state.
set -eu
. "$(dirname "$0")/../sandbox.sh"

# ci STATUS: runs the check in a fresh clone and home, and expects that exit status.
ci() {
	rm -rf "$work/ci"
	mkdir -p "$work/ci/home"
	git clone -q . "$work/ci/clone"
	status=0
	(cd "$work/ci/clone" && HOME=$work/ci/home && show x7 plan --tracked-only --detailed-exitcode) || status=$?
	echo "exit status $status"
	[ "$status" = "$1" ] || fail "the check should exit with $1"
}

apply_and_commit() {
	x7 apply >/dev/null
	git add -A
	git commit -q -m "Apply x7.yaml"
}

new_repo project
cp "$here/x7.yaml" .

say "x7.yaml and the hook files are committed together. CI passes."
apply_and_commit
ci 0

say "Someone changes x7.yaml and does not apply it. CI fails, with the diff."
sed 's/30s/60s/' "$here/x7.yaml" >x7.yaml
git commit -q -am "Give vet longer"
ci 2

say "The same goes for a hook that is edited by hand."
apply_and_commit
sed 's/go vet/echo/' .claude/settings.json >"$work/edited" && cp "$work/edited" .claude/settings.json
git commit -q -am "Skip vet"
ci 2

apply_and_commit
ci 0
say "After an apply, CI passes again."
