package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/cmd/internal/cli"
	"github.com/boardmill/boardmill/cmd/internal/program"
	"github.com/boardmill/boardmill/internal/terminal"
	"github.com/boardmill/boardmill/pipeline"
)

func inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect [INPUT...]",
		Short: "Say how each file will be read, and why",
		Long: "Inspect looks at the start of each file, as solve does, and solves nothing.\n" +
			"It exits with 1 if solve would reject a file whole.",
		Example: "  boardmill inspect corpus/\n  boardmill inspect boards.txt -p omok --cells e=0 --json",
	}
	flags := cli.AddInputFlags(cmd, builtIn)
	asJSON := cmd.Flags().Bool("json", false, "print a JSON object a line, one for each file")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		out := bufio.NewWriter(cmd.OutOrStdout())
		var findings error
		in := flags.Input(cmd, args)
		in.Outputs = []string{os.Stdout.Name()}
		err := pipeline.Inspect(cmd.Context(), in, func(file pipeline.Inspection) error {
			if file.Code != "" {
				findings = program.ErrFindings
			}
			if *asJSON {
				return json.NewEncoder(out).Encode(file)
			}
			printInspection(out, file)
			return nil
		})
		return cmp.Or(err, out.Flush(), findings) // what was found before an error is printed too
	}
	return cmd
}

func printInspection(w io.Writer, file pipeline.Inspection) {
	fmt.Fprintf(w, "%s: %s\n", terminal.Printable(file.Source), file.Status)
	for _, field := range [][2]string{
		{"container", strings.Join(file.Containers, ", then ")},
		{"charset", file.Charset},
		{"puzzle", file.Puzzle},
		{"layout", file.Layout},
		{"cells", file.Cells},
		{"column", file.Column},
		{"code", file.Code},
		{"why", file.Reason},
	} {
		if field[1] != "" {
			fmt.Fprintf(w, "  %-10s %s\n", field[0], terminal.Printable(field[1]))
		}
	}
}
