//go:build !unix

package input

import "io/fs"

// changeTime is 0 where a file's description does not hold it.
func changeTime(fs.FileInfo) int64 { return 0 }
