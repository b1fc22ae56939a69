package githook

import (
	"os"
	"os/exec"
	"testing"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/schemas"
)

// BenchmarkPlan is one ordinary repository's share of a plan with nothing to do.
func BenchmarkPlan(b *testing.B) {
	m := schemas.Machine{Home: b.TempDir()}
	m.Env = []string{"HOME=" + m.Home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	create := exec.Command("git", "init", "-q")
	create.Dir, create.Env = b.TempDir(), m.Env
	if err := create.Run(); err != nil {
		b.Fatal(err)
	}
	repo, _ := schemas.RepositoryAt(create.Dir)
	request := Request{Machine: m, Repo: repo, State: &desired.State{Base: repo.Root, Repos: []schemas.Repository{repo}}}
	first, err := Plan(request)
	if err != nil {
		b.Fatal(err)
	}
	for _, change := range first.Changes {
		if err := os.WriteFile(change.Path, change.After.Data, change.After.Mode); err != nil {
			b.Fatal(err)
		}
	}
	request.Record = first.Record
	for b.Loop() {
		if again, err := Plan(request); err != nil || len(again.Changes) > 0 {
			b.Fatal(again.Changes, err)
		}
	}
}
