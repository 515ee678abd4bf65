//go:build !unix

package access

// Windows notes a read up to an hour late, so any file may have been read.
func wasRead(string) bool { return true }
