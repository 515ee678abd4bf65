// Package remedy lets a library's error say which setting would help, without naming a flag.
// The commands turn the setting into their flag when they print the error.
package remedy

import "errors"

// A Setting is something that the caller of a library can choose.
type Setting int

// The settings that errors refer to.
const (
	Force Setting = iota + 1
	Append
	Format
	Output
	PieceSize
	Puzzle
	Repeat
	Replace
	Rows
	SplitBy
	Keep
	Strict
	Variant

	// Those of package bench.
	Accept
	Base
	History
	Machine
	RevisionTime
	Timeout
)

type remediable struct {
	error
	setting Setting
}

func (r remediable) Unwrap() error { return r.error }

// With returns an error with the text of err, which also carries the setting.
func With(setting Setting, err error) error { return remediable{err, setting} }

// Of returns the setting that an error carries, or 0.
func Of(err error) Setting {
	r, _ := errors.AsType[remediable](err)
	return r.setting
}
