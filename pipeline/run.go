package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/pipeline/internal/output"
)

// Stream solves the input and hands the rows, with their Boards, to consume.
func Stream(ctx context.Context, in Input, consume Consumer) (Summary, error) {
	return stream(ctx, in, true, consume)
}

// StreamResults is [Stream] for a caller that needs no boards, and is faster for that. Rows.Boards stays empty.
func StreamResults(ctx context.Context, in Input, consume Consumer) (Summary, error) {
	return stream(ctx, in, false, consume)
}

func stream(ctx context.Context, in Input, keepBoards bool, consume Consumer) (Summary, error) {
	r, err := newRunner(&Job{Input: in, WithBoard: keepBoards}, "", false)
	if err != nil {
		return Summary{}, err
	}
	summary, err := r.stream(ctx, func(rows *engine.Rows) (func() error, error) { return consume(rowsOf(rows)) })
	return summary, publicError(err)
}

func (r *runner) stream(ctx context.Context, consume engine.Consumer) (Summary, error) {
	files, err := r.find(ctx)
	if err != nil {
		return Summary{}, err
	}
	return r.solve(ctx, files, consume)
}

// Run solves a job's input and writes its output.
func Run(ctx context.Context, job Job) (Summary, error) {
	toStream := store.IsStream(job.Output)
	toFolder := !toStream && isFolder(job.Output)
	if (job.Shard != Shard{} || job.Cluster != nil) && !toFolder {
		err := errors.New("the output is no folder; expected one, which shards and workers can share")
		return Summary{}, remedy.With(remedy.Output, err)
	}
	if job.Append && !toFolder {
		return Summary{}, remedy.With(remedy.Output, errors.New("the output is no folder; expected one to append to"))
	}
	format, err := job.format(toStream, toFolder)
	if err != nil {
		return Summary{}, err
	}
	r, err := newRunner(&job, format, toFolder)
	if err != nil {
		return Summary{}, err
	}
	write := r.toFile
	if toStream {
		write = r.toStream
	} else if toFolder {
		write = r.toFolder
	}
	summary, err := write(ctx, &job)
	return summary, publicError(err)
}

// format returns the output's format. A table's extension gives it, and only a stream may go without one.
func (job *Job) format(toStream, toFolder bool) (table.Format, error) {
	asked := table.Format(job.Format)
	named, isTable := table.FormatOf(job.Output)
	switch {
	case toFolder && asked == "":
		return table.Parquet, nil
	case isTable && (asked == "" || asked == named):
		return named, nil
	case toFolder || isTable:
		return "", fmt.Errorf("the format %s with the output %s; expected it only for standard output or a pipe, "+
			"as a file's name gives its format", asked, job.Output)
	case !toStream:
		return "", fmt.Errorf("the output %s has the extension %s; expected .parquet, .csv, .jsonl, "+
			"or a folder (end its name with /)", job.Output, filepath.Ext(job.Output))
	case asked == "" || asked == output.JudgeFormat:
		return output.JudgeFormat, nil
	case asked == table.CSV || asked == table.JSONL || asked == table.Parquet:
		return asked, nil
	default:
		return "", remedy.With(remedy.Format, fmt.Errorf("%q is no format; expected one of judge, csv, jsonl, parquet", asked))
	}
}

// toStream writes to standard output, a pipe or a device. No rejects are stored beside those.
func (r *runner) toStream(ctx context.Context, job *Job) (summary Summary, err error) {
	write := func(w io.Writer) error {
		summary, err = r.toWriter(ctx, job, w)
		return err
	}
	switch {
	case !store.IsStdout(job.Output):
		err = store.Write(ctx, job.Output, write)
	case job.Stdout != nil:
		err = write(job.Stdout)
	default:
		err = write(os.Stdout)
	}
	return summary, err
}

func (r *runner) toWriter(ctx context.Context, job *Job, w io.Writer) (Summary, error) {
	// The stream may be redirected to a file that lies in a folder of inputs.
	if file, ok := w.(interface{ Stat() (fs.FileInfo, error) }); ok {
		if info, err := file.Stat(); err == nil {
			r.willWriteTo(info, false)
		}
	}
	if r.Format == output.JudgeFormat {
		if job.WithBoard || job.WithID || job.KeepAll || len(job.Keep) > 0 {
			r.warn("the judge's output has no columns to add to; choose the format csv or jsonl, or a table as the output")
		}
		return r.stream(ctx, output.Judge(w))
	}
	out := &output.Table{Tables: r.Tables(), To: w, Mixed: r.Format == table.JSONL, Puzzle: r.Stated}
	summary, err := r.stream(ctx, out.Consume)
	if err != nil {
		return Summary{}, err
	}
	return summary, out.Close()
}

// toFile writes one table, and its rejects beside it, on a file system or in S3.
func (r *runner) toFile(ctx context.Context, job *Job) (Summary, error) {
	to, err := store.Resolve(ctx, job.Output)
	if err != nil {
		return Summary{}, err
	}
	content, err := table.ContentOf(ctx, to, r.Puzzles)
	if err != nil {
		return Summary{}, err
	}
	r.willWrite(job.Output, content != table.Foreign)
	rejects, err := output.RejectsBeside(ctx, job.Output, r.Tables())
	if err != nil {
		return Summary{}, err
	}
	taken, err := rejects.IsTaken(ctx)
	if err != nil {
		return Summary{}, err
	}
	if !taken {
		r.willWrite(rejects.Name, true)
	}
	files, err := r.find(ctx)
	if err != nil {
		return Summary{}, err
	}
	if err := content.CheckReplace(job.Output, job.Force); err != nil {
		return Summary{}, err
	}
	out, err := output.NewFile(ctx, to, rejects, r.Tables(), r.Stated)
	if err != nil {
		return Summary{}, err
	}
	defer out.Abort()
	if taken {
		r.warn("boardmill did not write %s as rejects, so it stays as it is, and a reject would end this run", rejects.Name)
	}
	summary, err := r.solve(ctx, files, out.Consume)
	if err != nil {
		return Summary{}, err
	}
	if summary.Solved() == 0 && content != table.Nothing {
		summary.Unwritten = true
		return summary, nil
	}
	if err := out.Commit(ctx); err != nil {
		return Summary{}, err
	}
	if summary.Rejects > 0 {
		summary.RejectsPath = rejects.Name
	}
	return summary, nil
}
