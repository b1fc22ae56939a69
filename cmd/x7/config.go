package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/schemas"
)

// configFlag adds -f to a command that reads x7.yaml.
func configFlag(cmd *cobra.Command) *string {
	file := new(string)
	cmd.Flags().VarP(fileFlag{cmd, file}, "file", "f", "the x7.yaml to use (default: $X7_CONFIG, else the nearest one)")
	_ = cmd.MarkFlagFilename("file", "yaml", "yml") // This fails only for a flag that does not exist.
	return file
}

// fileFlag is the value of -f. Given twice, it takes the last file and warns of the one that it drops.
type fileFlag struct {
	cmd  *cobra.Command
	path *string
}

func (f fileFlag) String() string { return *f.path }

func (f fileFlag) Type() string { return "string" }

func (f fileFlag) Set(path string) error {
	if *f.path != "" && *f.path != path {
		fmt.Fprintf(f.cmd.ErrOrStderr(), "warning: -f takes one file, so %s is not read. To combine files, list them under `extends` in one of them.\n",
			oneLine(*f.path))
	}
	*f.path = path
	return nil
}

// offerEditors lists the values of a command's --editor in its help, and completes them.
func offerEditors(cmd *cobra.Command, others ...string) {
	var names []string
	for _, editor := range schemas.Editors() {
		names = append(names, editor.Name)
	}
	names = append(names, others...)
	cmd.Flag("editor").Usage += ": " + strings.Join(names, ", ")
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("editor", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
}

// loadState loads the configuration for a command that plans or writes files.
func loadState(file string) (schemas.Machine, *desired.State, error) {
	return loadWith(desired.Options{File: file})
}

// loadStateReadOnly is for a command that writes no file, such as validate or filter. It does not
// refuse a tracked file for reaching outside its repository.
func loadStateReadOnly(file string) (schemas.Machine, *desired.State, error) {
	return loadWith(desired.Options{File: file, ReadOnly: true})
}

func loadWith(options desired.Options) (schemas.Machine, *desired.State, error) {
	m, err := schemas.ThisMachine()
	if err != nil {
		return m, nil, err
	}
	options.Machine = m
	state, err := desired.Load(options)
	return m, state, err
}
