package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/reconcile"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newImportCommand) }

func newImportCommand() *cobra.Command {
	var portable bool
	cmd := &cobra.Command{
		Use:   "import",
		Short: "Declare in x7.yaml the hooks that the editors' files already have",
		Long: `Add to x7.yaml the hooks that are in its editors' files, with all their fields, so that the next
x7 apply leaves them as they are. It skips x7's own hooks and those that are declared, keeps your
comments, and starts an x7.yaml if there is none. It writes no other file.

With --portable, Claude Code's hooks are declared portable: x7 apply then gives them to every editor.`,
		Example: "  x7 import\n  x7 import --portable && x7 plan",
		Args:    cobra.NoArgs,
	}
	file := configFlag(cmd)
	cmd.Flags().BoolVar(&portable, "portable", false, "give Claude Code's hooks to all editors")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		m, err := schemas.ThisMachine()
		if err != nil {
			return err
		}
		imported, err := reconcile.Import(reconcile.ImportOptions{Machine: m, File: *file, Portable: portable})
		if err != nil {
			return err
		}
		printWarnings(cmd.ErrOrStderr(), imported.Warnings)
		return printImported(cmd.OutOrStdout(), imported)
	}
	return cmd
}

func printImported(out io.Writer, imported *reconcile.Imported) error {
	if len(imported.Hooks) == 0 {
		_, err := fmt.Fprintln(out, "No hook to import.")
		return err
	}
	rows := [][]string{{"HOOK", "EVENTS", "FOR", "COMMAND"}}
	for _, hook := range imported.Hooks {
		var events []string
		editors := hook.Editors
		for _, event := range hook.Events {
			events = append(events, event.Name)
			if event.Owner != "" && !slices.Contains(editors, event.Owner) {
				editors = append(editors, event.Owner)
			}
		}
		audience := cmp.Or(strings.Join(editors, ", "), "all")
		rows = append(rows, []string{hook.Name, strings.Join(events, ", "), audience, oneLine(fmt.Sprintf("%.70s", hook.Run))})
	}
	if err := printTable(out, "lll", rows); err != nil {
		return err
	}
	_, err := fmt.Fprintf(out, "\nDeclared these in %s.\nNext: `x7 plan` shows what would change, and `x7 apply` changes it.\n", oneLine(imported.File))
	return err
}
