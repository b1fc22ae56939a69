package process

import (
	"strings"
	"testing"
)

func TestAmendIsReadAsGitReadsIt(t *testing.T) {
	for line, want := range map[string]bool{
		"git commit --amend": true, "/usr/bin/git -C a -c b=c commit -qa --am -m x": true, "git.exe commit -mx --amend": true,
		"git commit -S --amend": true, "git commit --message=x --amend": true, "git-commit --amend": true,
		"git commit -m x": false, "git commit -am --amend": false, "git commit --mess --amend": false,
		"git commit -- --amend": false, "git commit --amend --no-amend": false, "git commit --all": false,
	} {
		if git := Parse(strings.Fields(line)); git.Command != "commit" || git.Amends() != want {
			t.Errorf("%s: %+v amends: %v", line, git, git.Amends())
		}
	}
	if git := Parse([]string{"sh", "commit"}); git.Command != "" {
		t.Errorf("sh is taken for %+v", git)
	}
}
