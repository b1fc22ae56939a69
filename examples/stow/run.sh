#!/bin/sh
# GNU Stow links ~/.claude/settings.json into a dotfiles repository. x7 writes through the link and
# keeps it, and what it writes names no path of this machine, so it can be committed.
set -eu
. "$(dirname "$0")/../sandbox.sh"
need stow

settings=$HOME/.claude/settings.json
new_repo "$HOME/work/project"
new_repo "$HOME/dotfiles"
cp -R "$here/dotfiles/." .
git add -A
git commit -q -m "Add dotfiles"

say "Stow, then apply. A tracked x7.yaml reaches outside its repository only when named with -f."
show stow --no-folding claude
show x7 apply -f x7.yaml
[ -L "$settings" ] || fail "the link was replaced"
show git diff --stat
git diff | grep -qF -- '--editor claude' || fail "the hooks did not reach the dotfiles"
if git diff | grep -F "$work"; then fail "a path of this machine is in the dotfiles"; fi

say "Stowing again undoes nothing, and the hooks count."
show stow --restow --no-folding claude
show x7 plan -f x7.yaml --detailed-exitcode
cd "$HOME/work/project"
claude_writes "$settings" app.py "first = 1" "second = 2"
commit_counts 2

cd "$HOME/dotfiles"
show x7 destroy -f x7.yaml
[ -L "$settings" ] || fail "the link was replaced"
git diff --exit-code
say "The link stands, and the dotfiles are as committed."
