package reconcile_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile"
	"github.com/x7-code-line/x7/schemas"
)

// Load a configuration, plan it, and apply exactly that plan.
func Example() {
	check := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	// A real program would use schemas.ThisMachine.
	home, err := os.MkdirTemp("", "home")
	check(err)
	defer func() { check(os.RemoveAll(home)) }()
	machine := schemas.Machine{OS: runtime.GOOS, Home: home, Dir: home}
	check(os.WriteFile(filepath.Join(home, "x7.yaml"), []byte(`
repos: []
editors: {claude: {scope: user}}
hooks:
  beads: {events: [session-start], run: bd prime}
`), 0o644))

	state, err := desired.Load(desired.Options{Machine: machine})
	check(err)
	options := reconcile.PlanOptions{Machine: machine, State: state}
	plan, err := reconcile.NewPlan(options)
	check(err)
	for _, change := range plan.Changes {
		fmt.Println(change.Action, filepath.Base(change.Path))
	}
	check(plan.Apply(reconcile.ApplyOptions{Machine: machine}))

	plan, err = reconcile.NewPlan(options)
	check(err)
	fmt.Println("then", len(plan.Changes), "changes")
	// Output:
	// create .x7-code-line-base.json
	// create .gitignore
	// create projects.json
	// create hook-state.json
	// create install.json
	// create settings.json
	// then 0 changes
}
