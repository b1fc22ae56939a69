#!/bin/sh
# Two requests are squashed, one as GitHub does it and one as GitLab does, and main still gets their
# exact counts. A bare repository plays the forge, and each job's commands are read from its file.
set -eu
. "$(dirname "$0")/../sandbox.sh"
need curl

tar -czf "$work/x7.tar.gz" -C "$work/bin" x7

# job COMMANDS [NAME=VALUE...]: runs a CI job in a fresh clone and home.
job() {
	commands=$1
	shift
	runner=$(mktemp -d "$work/runner.XXXXXX")
	git clone -q "$work/forge" "$runner/clone"
	# A request's job starts with the request's commits.
	git -C "$runner/clone" fetch -q origin '+refs/pull/*:refs/remotes/pull/*'
	(cd "$runner/clone" && env HOME="$runner" TMPDIR="$runner" RUNNER_TEMP="$runner" GITHUB_PATH="$runner/path" \
		X7_ARCHIVE="file://$work/x7.tar.gz" "$@" sh -evc "$commands
")
}

github_commands() { sed -n "/^  $1:/,/^\$/s/^      - run: //p" "$here/github.yml"; }
gitlab_commands() { sed -n '/^  script:/,$s/^    - //p' "$here/gitlab.yml"; }

# request FILE REF: an agent writes three lines, a human rewrites one, and the branch becomes a request.
request() {
	git checkout -q -b "add-$1" main
	claude_writes .claude/settings.json "$1" "first line of $1" "second line of $1" "third line of $1"
	git add -A
	git commit -q -m "Add $1"
	printf '%s\n' "first line of $1" "second line of $1" "written by hand" >"$1"
	git commit -q -am "Correct $1"
	show git push -q origin HEAD
	git -C "$work/forge" update-ref "$2" "add-$1"
}

# squash FILE MESSAGE: the forge puts the request on main as one commit, and deletes its branch.
squash() {
	before=$(git -C "$work/forge" rev-parse main)
	after=$(git -C "$work/forge" commit-tree -p main -m "$2" "add-$1^{tree}")
	git -C "$work/forge" update-ref refs/heads/main "$after"
	git -C "$work/forge" update-ref -d "refs/heads/add-$1"
	git checkout -q main
	git pull -q --ff-only origin main
}

new_repo project
git branch -M main
cp "$here/x7.yaml" .
x7 apply >/dev/null
git add -A
git commit -q -m "Count agents' lines"
git clone -q --bare . "$work/forge"
git remote add origin "$work/forge"

say "A pull request is opened. Its notes go with the push, and a job sums it up."
request hub.txt refs/pull/1/head
job "$(github_commands summary)" BASE="$(git rev-parse main)" HEAD="$(git rev-parse HEAD)" GITHUB_STEP_SUMMARY="$work/summary.md"
cat "$work/summary.md"
grep -q 'Agents wrote 2 of 3' "$work/summary.md" || fail "the summary should say 2 of 3"

say "GitHub squashes it, and the push to main recovers its note."
squash hub.txt "Add hub.txt (#1)"
printf '{"before": "%s", "after": "%s"}\n' "$before" "$after" >"$work/event.json"
job "$(github_commands recover)" GITHUB_EVENT_PATH="$work/event.json"

say "The same on GitLab."
request lab.txt refs/merge-requests/2/head
squash lab.txt "Add lab.txt (group/project!2)"
job "$(gitlab_commands)" CI_COMMIT_BEFORE_SHA="$before" CI_COMMIT_SHA="$after"

say "Anyone can report on main, from a fresh clone."
job "x7 notes sync
x7 stats --by editor HEAD~2..
x7 stats --by editor HEAD~2.. --csv >\"\$REPORT\"" REPORT="$work/report.csv"
grep -q '^claude,2,0,4,6,' "$work/report.csv" || fail "claude should have 4 of 6 lines: $(cat "$work/report.csv")"
say "Both squashes have their exact counts."
