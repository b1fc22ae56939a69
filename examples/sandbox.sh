# shellcheck shell=sh
# Sourced by every example. It starts the example again with a temporary folder and home, an empty
# environment and x7 on PATH, and deletes them afterwards. X7=/path/to/x7 skips the build.
# X7_SYSTEM_ROOT keeps machine-wide files in that folder too.

unset CDPATH
here=$(cd "$(dirname "$0")" && pwd)

if [ -z "${X7_EXAMPLE_DIR:-}" ]; then
	work=$(cd "$(mktemp -d "${TMPDIR:-/tmp}/x7-example.XXXXXX")" && pwd -P)
	[ "$work" != "$(pwd -P)" ] || exit 1 # mktemp failed
	trap 'rm -rf "$work"' EXIT
	trap 'exit 130' HUP INT TERM
	mkdir "$work/bin" "$work/home" "$work/system"
	if [ -n "${X7:-}" ]; then
		[ -x "$X7" ] || { echo "X7=$X7 is not a program" >&2 && exit 1; }
		ln -s "$(cd "$(dirname "$X7")" && pwd)/$(basename "$X7")" "$work/bin/x7"
	else
		command -v go >/dev/null || { echo "install Go, or set X7 to an x7 binary" >&2 && exit 1; }
		echo "Building x7..."
		# Under the real home, where Go keeps its caches.
		(cd "$here" && CGO_ENABLED=0 go build -buildvcs=false -o "$work/bin/" "$(dirname "$(go env GOMOD)")/cmd/x7")
	fi
	printf '[user]\nname = Dev\nemail = dev@example.invalid\n[init]\ndefaultBranch = main\n' >"$work/home/.gitconfig"
	env -i X7_EXAMPLE_DIR="$work" HOME="$work/home" USERPROFILE="$work/home" PATH="$work/bin:$PATH" \
		X7_SYSTEM_ROOT="$work/system" \
		TERM="${TERM:-dumb}" LANG=C.UTF-8 GIT_CONFIG_NOSYSTEM=1 GIT_PAGER=cat sh "$0" "$@"
	exit
fi
work=$X7_EXAMPLE_DIR
cd "$work" || exit 1

say() { printf '\n# %s\n' "$*"; }

fail() {
	echo "FAILED: $*" >&2
	exit 1
}

# show COMMAND...: prints a command, then runs it.
show() {
	printf '$ %s\n' "$*"
	"$@"
}

# need PROGRAM: stops unless it is installed.
need() { command -v "$1" >/dev/null || fail "this example needs $1 on PATH"; }

# new_repo FOLDER: makes a repository with one commit, and enters it.
new_repo() {
	git init -q "$1"
	cd "$1" || exit 1
	git commit -q --allow-empty -m "Start"
}

# fire FILE TEXT: does what an editor does, by running the first command in FILE that holds TEXT.
fire() {
	command=$(grep -oE '"command": *"([^"\\]|\\.)*"' "$1" | grep -F -- "$2" | sed -n '1{s/^"command": *"//;s/"$//;s/\\\(.\)/\1/g;p;}')
	[ -n "$command" ] || fail "$1 has no hook for $2"
	sh -c "$command"
}

# claude_writes SETTINGS FILE LINE...: one turn of Claude Code, in which its Write tool makes FILE.
# The payloads have the shape of the real client's. The lines must hold no quote or backslash.
claude_writes() {
	settings=$1 file=$PWD/$2
	shift 2
	session=$(printf '"session_id": "example", "cwd": "%s"' "$PWD")
	call=$(printf '"tool_name": "Write", "tool_use_id": "%s", "tool_input": {"file_path": "%s", "content": "%s"}' \
		"$file" "$file" "$(printf '%s\\n' "$@")")
	claude_event prompt-submit UserPromptSubmit '"prompt": "Write it"'
	claude_event pre-tool PreToolUse "$call"
	printf '%s\n' "$@" >"$file"
	claude_event post-tool PostToolUse "$call"
	claude_event stop Stop '"stop_hook_active": false'
}

claude_event() {
	printf '{%s, "hook_event_name": "%s", %s}' "$session" "$2" "$3" | fire "$settings" " $1 --editor claude" >/dev/null
}

# commit_counts N: commits everything, prints the message, and checks its trailer.
commit_counts() {
	git add -A
	show git commit -q -m Work
	git log -1 --format=%B
	git log -1 --format=%B | grep -qx "x7-ai-lines: $1" || fail "the trailer should say $1"
}
