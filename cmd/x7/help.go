package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// helpGroup is a heading of `x7 --help`, with the names of its commands in the order of their use.
type helpGroup struct {
	title    string
	commands []string
}

// hookGroup is the heading of the commands that nobody types. Each of them names it as its GroupID.
const hookGroup = "Called by hooks:"

func helpGroups() []helpGroup {
	return []helpGroup{
		{"Set up hooks:", []string{"init", "import", "plan", "apply", "undo", "destroy"}},
		{"See what agents wrote:", []string{"status", "blame", "stats", "count", "survival", "notes"}},
		{"Check and switch:", []string{"doctor", "validate", "disable", "enable"}},
		{"For scripts and other tools:", []string{"filter", "schema", "completion", "version", "help"}},
		{"From x7-code-line:", []string{"install", "addDir"}},
		{hookGroup, nil},
	}
}

// newRootCommand returns the whole tree of commands.
func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "x7",
		Short: "Install hooks for coding agents, and count the lines that they write",
		Long: `Install hooks for coding agents, and count the lines that they write.

An x7.yaml says which editors and repositories get hooks. What x7 apply puts in for
one x7.yaml is an installation, and x7 destroy takes it out again.`,
		Example: `  x7 init --user && x7 apply    # in a repository: its commits now end with x7-ai-lines: N
  x7 status                     # what agents have written since the last commit
  x7 doctor                     # why a hook does not fire`,
		Version:       describeVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("x7 {{.Version}}\n")
	for _, newCommand := range commands {
		root.AddCommand(newCommand())
	}
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	addExamplesToCobrasCommands(root)
	groupByTask(root)
	return root
}

// groupByTask puts each of the root's commands under its heading, in the order of helpGroups.
func groupByTask(root *cobra.Command) {
	for _, group := range helpGroups() {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, name := range group.commands {
			i := slices.IndexFunc(root.Commands(), func(cmd *cobra.Command) bool { return cmd.Name() == name })
			if i < 0 {
				continue
			}
			// Cobra lists commands in the order in which they were added.
			cmd := root.Commands()[i]
			cmd.GroupID = group.title
			root.RemoveCommand(cmd)
			root.AddCommand(cmd)
		}
	}
}

func addExamplesToCobrasCommands(root *cobra.Command) {
	for path, example := range map[string]string{
		"help":                  "x7 help doctor test",
		"completion":            "source <(x7 completion bash)",
		"completion bash":       "source <(x7 completion bash)",
		"completion zsh":        "source <(x7 completion zsh)",
		"completion fish":       "x7 completion fish | source",
		"completion powershell": "x7 completion powershell | Out-String | Invoke-Expression",
	} {
		cmd, _, _ := root.Find(strings.Fields(path)) // Cobra has just added each of these.
		cmd.Example = "  " + example
	}
}

func init() {
	cobra.EnableCommandSorting = false
	commands = append(commands, newUninstallCommand)
}

// newUninstallCommand leads to destroy. It does not stand for it, because the word may mean one installation
// or all of x7.
func newUninstallCommand() *cobra.Command {
	const ways = `  x7 plan --destroy           # see what would be taken out here
  x7 destroy                  # take it out
  x7 destroy --all --purge    # take out every installation and its records; then delete the binary`
	return &cobra.Command{
		Use:     "uninstall",
		Aliases: []string{"remove"},
		Hidden:  true,
		Long:    "The command that takes x7's hooks out is x7 destroy.",
		Example: ways,
		Args:    cobra.ArbitraryArgs,

		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(*cobra.Command, []string) error {
			return errors.New("the command that takes x7's hooks out is `x7 destroy`. Nothing has been changed.\n\n" + ways)
		},
	}
}
