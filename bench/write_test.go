package bench_test

import (
	"io"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/omok"
)

const writtenRows = 8192

// omokRows returns solved rows. Omok's table has every type but strings, and nulls.
func omokRows(b *testing.B) *solver.Batch {
	p := omok.Puzzle()
	boards, s, rows := corpus(b, p, "", 0), p.Variants[0].New(), solver.NewBatch(p.Columns)
	for i := range writtenRows {
		s.Solve(boards[i%len(boards)], rows)
	}
	return rows
}

// BenchmarkWrite writes one table. The variant "rows" is parquet-go's own writer, for comparison.
func BenchmarkWrite(b *testing.B) {
	for _, format := range []table.Format{table.Parquet, table.CSV, table.JSONL} {
		b.Run("format="+string(format)+"/variant=columns", func(b *testing.B) { writeColumns(b, format) })
	}
	b.Run("format=parquet/variant=rows", writeRows)
}

func writeColumns(b *testing.B, format table.Format) {
	layout := table.Layout{Format: format, Sourced: true, Columns: omok.Puzzle().Columns}
	chunk := table.Chunk{Sources: []table.Run{{Source: "boards.txt", Rows: writtenRows}}, Columns: table.Vectors(omokRows(b).Columns)}
	measure(b, writtenRows, func() {
		w := layout.NewWriter(io.Discard, nil)
		block, err := layout.Encode(chunk)
		if err == nil {
			err = w.Write(block)
		}
		if err != nil || w.Close() != nil {
			b.Fatal("writing failed: ", err)
		}
	})
}

type omokRow struct {
	Source      string  `parquet:"source,dict"`
	Size        int32   `parquet:"size,delta"`
	Winner      string  `parquet:"winner,dict"`
	FiveRow     *int32  `parquet:"five_row"`
	FiveCol     *int32  `parquet:"five_col"`
	Direction   *string `parquet:"direction,dict"`
	Both        bool    `parquet:"both_have_five"`
	Overline    bool    `parquet:"overline"`
	BlackStones int32   `parquet:"black_stones,delta"`
	WhiteStones int32   `parquet:"white_stones,delta"`
}

func writeRows(b *testing.B) {
	c := omokRows(b).Columns
	rows := make([]omokRow, writtenRows)
	for i := range rows {
		rows[i] = omokRow{
			Source: "boards.txt", Size: c[0].Int32s[i], Winner: c[1].Values[c[1].Codes[i]],
			Both: c[5].Codes[i] != 0, Overline: c[6].Codes[i] != 0, BlackStones: c[7].Int32s[i], WhiteStones: c[8].Int32s[i],
		}
		if !c[2].IsNull(i) {
			rows[i].FiveRow, rows[i].FiveCol, rows[i].Direction = &c[2].Int32s[i], &c[3].Int32s[i], &c[4].Values[c[4].Codes[i]]
		}
	}
	w := parquet.NewGenericWriter[omokRow](io.Discard, parquet.Compression(&parquet.Snappy))
	measure(b, writtenRows, func() {
		w.Reset(io.Discard)
		if _, err := w.Write(rows); err != nil || w.Close() != nil {
			b.Fatal("writing failed: ", err)
		}
	})
}
