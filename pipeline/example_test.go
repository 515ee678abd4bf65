package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver/all"
)

func ExampleRun() {
	job := pipeline.Job{
		Input: pipeline.Input{
			Puzzles:  all.Puzzles(),
			Stdin:    strings.NewReader("XOXOXOXOX\nXOXOXOXO\nXXXOOO...\n"),
			OnReject: func(r pipeline.Reject) { log.Println(r) },
		},
		Format: "csv", // or Output: "results.parquet"
	}
	summary, err := pipeline.Run(context.Background(), job)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.Solved(), "solved,", summary.Rejects, "rejected")
	// Output:
	// source,record,line,valid,reason,x_marks,o_marks
	// stdin,1,1,true,x_wins,5,4
	// stdin,3,3,false,both_win,3,3
	// 2 solved, 1 rejected
}

func ExampleStream() {
	in := pipeline.Input{Puzzles: all.Puzzles(), Stdin: strings.NewReader("2\n.WB\n..BW\n")}
	_, err := pipeline.Stream(context.Background(), in, func(rows *pipeline.Rows) (func() error, error) {
		var text []byte // built in parallel
		for i, board := range rows.Boards {
			text = rows.Puzzle.Answer(fmt.Appendf(text, "%s: ", board.Cells), rows.Batch, i)
		}
		return func() error { // called in input order
			_, err := fmt.Print(string(text))
			return err
		}, nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// .WB: BLACK
	// ..BW: BLACK
}
