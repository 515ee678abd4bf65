//go:build !amd64 || purego

package coin

func fillRow(grid []uint32, at int, text []byte, n int) int {
	return fillRowPortable(grid, at, text, n)
}

func search(grid, path []uint32, stride int, entry uint32) int32 {
	return searchPortable(grid, path, stride, entry)
}
