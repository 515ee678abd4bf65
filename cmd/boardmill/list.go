package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/texttable"
	"github.com/boardmill/boardmill/solver"
)

func listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the puzzles with their variants, kinds of board and columns",
		Example: "  boardmill list\n  boardmill list --json",
		Args:    cobra.NoArgs,
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var listings []puzzleListing
		for _, p := range builtIn {
			listings = append(listings, listingOf(p))
		}
		if !*asJSON {
			return printListings(cmd.OutOrStdout(), listings)
		}
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetIndent("", "  ")
		return encoder.Encode(listings)
	}
	return cmd
}

type puzzleListing struct {
	Name     string          `json:"name"`
	Summary  string          `json:"summary"`
	MinSize  int             `json:"min_size"`
	MaxSize  int             `json:"max_size"`
	Variants []choice        `json:"variants"`
	Kinds    []choice        `json:"kinds"`
	Options  []choice        `json:"options,omitempty"`
	Columns  []columnListing `json:"columns"`
}

type choice struct {
	Name     string `json:"name"`
	Summary  string `json:"summary"`
	Default  bool   `json:"default,omitempty"`
	Flawed   bool   `json:"flawed,omitempty"`
	Flaw     string `json:"flaw,omitempty"`
	MaxCells int    `json:"max_cells,omitempty"`
}

type columnListing struct {
	Name     string   `json:"name"`
	Type     string   `json:"type"`
	Nullable bool     `json:"nullable"`
	Values   []string `json:"values,omitempty"`
}

func listingOf(p *solver.Puzzle) puzzleListing {
	l := puzzleListing{Name: p.Name, Summary: p.Summary, MinSize: p.MinSize, MaxSize: p.MaxSize}
	for i, v := range p.Variants {
		l.Variants = append(l.Variants, choice{v.Name, v.Summary, i == 0, v.Flaw != "", v.Flaw, v.MaxCells})
	}
	for i, kind := range p.Kinds {
		l.Kinds = append(l.Kinds, choice{Name: kind.Name, Summary: kind.Summary, Default: i == 0})
	}
	for _, option := range p.Options {
		l.Options = append(l.Options, choice{Name: option.Name, Summary: option.Summary})
	}
	for _, c := range p.Columns {
		l.Columns = append(l.Columns, columnListing{c.Name, c.Type.String(), c.Nullable, c.Values})
	}
	return l
}

func printListings(w io.Writer, listings []puzzleListing) error {
	out := bufio.NewWriter(w)
	for i, l := range listings {
		if i > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintf(out, "%s: %s\n", l.Name, l.Summary)
		rows := texttable.New(texttable.Left(""), texttable.Left(""), texttable.Left(""))
		addChoices(rows, "variants", l.Variants)
		addChoices(rows, "kinds", l.Kinds)
		addChoices(rows, "options", l.Options)
		var columns []string
		for _, c := range l.Columns {
			columns = append(columns, c.Name)
		}
		rows.Add("columns", strings.Join(columns, ", "))
		rows.WriteText(out)
	}
	return out.Flush()
}

// addChoices adds a row for each choice, with the heading beside the first.
func addChoices(rows *texttable.Table, heading string, choices []choice) {
	for _, c := range choices {
		note := ""
		switch {
		case c.Default:
			note = " (default)"
		case c.Flawed:
			note = " (flawed: " + c.Flaw + ")"
		case c.MaxCells > 0:
			note = " (at most " + human.Number(c.MaxCells) + " cells)"
		}
		rows.Add(heading, c.Name, c.Summary+note)
		heading = ""
	}
}
