package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newSchemaCommand) }

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of x7.yaml",
		Long: `Print the JSON Schema (draft 7) of x7.yaml and x7.local.yaml, for completion in a text editor.
x7 init writes it beside the file. After an upgrade, refresh that copy as in the example.`,
		Example: "  x7 schema > x7.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := io.WriteString(cmd.OutOrStdout(), schemas.ConfigSchema())
			return err
		},
	}
}
