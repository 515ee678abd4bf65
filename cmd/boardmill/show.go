package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/cmd/internal/cli"
	"github.com/boardmill/boardmill/internal/draw"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/pipeline"
)

func showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show [INPUT...]",
		Short: "Draw boards in the terminal, with the evidence for their answers",
		Long: `Draw boards with their witness marked: on green in a terminal, and otherwise,
or if NO_COLOR is set, in brackets.`,
		Example: "  boardmill generate omok -n 2 | boardmill show\n  boardmill show boards.txt --record 17\n  boardmill show games.sgf --record 3 --ply 40",
	}
	input := cli.AddInputFlags(cmd, builtIn)
	record := cmd.Flags().Int64("record", 0, "draw only board `N` of each source, counted from 1")
	ply := cmd.Flags().Int("ply", 0, "draw games after `N` moves, with the forced win of the side to move")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *record < 1 && cmd.Flags().Changed("record") {
			return fmt.Errorf("the record %d; expected a number from 1", *record)
		}
		if *ply < 0 {
			return fmt.Errorf("the ply %d; expected a number of moves from 0", *ply)
		}
		if !cmd.Flags().Changed("ply") {
			*ply = noPly
		}
		return show(cmd, input.Input(cmd, args), *record, *ply, input.Quiet)
	}
	return cmd
}

// noPly stands for a whole game.
const noPly = -1

// show draws every board, or for a record other than 0 only those of that number.
func show(cmd *cobra.Command, in pipeline.Input, record int64, ply int, quiet bool) error {
	in.Outputs = []string{os.Stdout.Name()}
	reporter := cli.NewReporter(cmd, &in, quiet || record != 0, false)
	defer reporter.Close()
	var rejects int64
	printReject := in.OnReject
	in.OnReject = func(reject pipeline.Reject) {
		if record == 0 || reject.Record == record {
			rejects++
			printReject(reject)
		}
	}

	printer := &boardPrinter{out: cmd.OutOrStdout(), screen: draw.ScreenOf(cmd.OutOrStdout()), record: record, ply: ply}
	summary, err := pipeline.Stream(cmd.Context(), in, func(rows *pipeline.Rows) (func() error, error) {
		return func() error { return printer.print(cmd.Context(), rows) }, nil
	})
	if err != nil {
		return err
	}
	if printer.printed == 0 && printer.short > 0 {
		return fmt.Errorf("no game with %s; expected a smaller --ply", human.Count(ply, "move"))
	}
	if record != 0 && printer.printed == 0 && rejects == 0 {
		return fmt.Errorf("no record %d among %s; expected the number of a board in its source",
			record, human.Count(summary.Solved(), "board"))
	}
	summary.Rejects = rejects
	return reporter.Finish(summary, "")
}

// A boardPrinter draws boards one below the other, with an empty line between them.
type boardPrinter struct {
	out     io.Writer
	screen  draw.Screen
	record  int64 // the only record to draw, or 0 for all
	ply     int
	printed int64
	short   int64 // the games that end before the ply
	text    []byte
}

func (p *boardPrinter) print(ctx context.Context, rows *pipeline.Rows) error {
	for row, source := range rows.All() {
		if p.record != 0 && rows.Records[row] != p.record {
			continue
		}
		p.text = p.text[:0]
		if p.printed > 0 {
			p.text = append(p.text, '\n')
		}
		if title := titleOf(rows, row, source); p.ply == noPly {
			p.text = p.screen.AppendBoard(p.text, title, rows.Puzzle, rows.Boards[row], rows.Batch, row)
		} else if rows.Puzzle.DrawPly == nil {
			return fmt.Errorf("%s:%d: a board of %s; expected recorded games for --ply", source, rows.Batch.Lines[row], rows.Puzzle.Name)
		} else if picture, ok := rows.Puzzle.DrawPly(rows.Boards[row], p.ply); ok {
			p.text = p.screen.AppendPicture(p.text, fmt.Sprintf("%s, ply %d", title, p.ply), picture)
		} else {
			p.short++
			continue
		}
		p.printed++
		if _, err := p.out.Write(p.text); err != nil {
			return err
		}
		// A terminal is slow, so an interrupt must not wait for the end of the rows.
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func titleOf(rows *pipeline.Rows, row int, source string) string {
	title := fmt.Sprintf("%s:%d: %s, record %d", source, rows.Batch.Lines[row], rows.Puzzle.Name, rows.Records[row])
	for i := range rows.Kept {
		if kept := &rows.Kept[i]; !kept.IsNull(row) {
			title += fmt.Sprintf(", %s %s", kept.Name, kept.Bytes(row))
		}
	}
	return title
}
