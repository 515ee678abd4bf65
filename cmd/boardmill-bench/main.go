// Boardmill-bench is 'boardmill bench' on its own, for any Go module: it has no puzzles, S3 or Temporal.
package main

import (
	"os"

	"github.com/boardmill/boardmill/cmd/internal/benchcmd"
	"github.com/boardmill/boardmill/cmd/internal/program"
)

func main() { os.Exit(program.Main(benchcmd.New("boardmill-bench"))) }
