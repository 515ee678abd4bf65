package output

import (
	"io"
	"sync"

	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
)

// JudgeFormat is the answers as the judge prints them, which only a stream can have.
const JudgeFormat table.Format = "judge"

var judgeBuffers = sync.Pool{New: func() any { return new([]byte) }}

// Judge writes each board's answer, and "error" for a rejected board, so that answers stay aligned.
func Judge(w io.Writer) engine.Consumer {
	return func(rows *engine.Rows) (func() error, error) {
		buffer := judgeBuffers.Get().(*[]byte)
		text := (*buffer)[:0]
		row := 0
		answerUpTo := func(end int) {
			for ; row < end; row++ {
				text = rows.Puzzle.Answer(text, rows.Batch, row)
			}
		}
		for _, reject := range rows.Rejects {
			answerUpTo(reject.Before)
			// A reject without a record is no board, and so has no answer.
			if reject.Record != 0 {
				text = append(text, "error\n"...)
			}
		}
		answerUpTo(rows.Len())
		*buffer = text
		return func() error {
			defer judgeBuffers.Put(buffer)
			_, err := w.Write(text)
			return err
		}, nil
	}
}
