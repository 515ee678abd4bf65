//go:build unix

package access

import (
	"time"

	"golang.org/x/sys/unix"
)

func wasRead(path string) bool {
	var info unix.Stat_t
	return unix.Stat(path, &info) != nil || time.Unix(info.Atim.Unix()).After(longAgo)
}
