#!/bin/sh
# playbook.yml provisions x7 for every user, before anything is cloned. Here a temporary folder stands
# for the machine's root. `x7 apply --json` lists what it changed, so a second run reports no change.
set -eu
. "$(dirname "$0")/../sandbox.sh"
need ansible-playbook

# Ansible takes ~ from the account, not from HOME, so its scratch folder is moved by name.
export ANSIBLE_REMOTE_TEMP="$work/ansible" ANSIBLE_PIPELINING=1

provision() {
	echo '$ ansible-playbook playbook.yml'
	ansible-playbook -i localhost, -c local -e "{\"x7_binary\": \"$work/bin/x7\", \"root\": \"$X7_SYSTEM_ROOT\"}" \
		-e ansible_become=false \
		-e 'ansible_python_interpreter={{ansible_playbook_python}}' "$here/playbook.yml" \
		</dev/null >"$work/log" 2>&1 || { cat "$work/log" && fail "the playbook failed"; }
	grep 'changed=' "$work/log"
}

say "The first run installs everything."
provision
grep -q 'changed=3 ' "$work/log" || fail "three tasks should report a change"

say "A repository comes later, and its user runs no x7 command."
new_repo "$HOME/work/project"
claude_writes "$X7_SYSTEM_ROOT/etc/claude-code/managed-settings.d/x7.json" app.py "first = 1" "second = 2"
commit_counts 2

provision
grep -q 'changed=0 ' "$work/log" || fail "the second run changed something"
say "The second run reported no change."
