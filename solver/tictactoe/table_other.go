//go:build !amd64 || purego

package tictactoe

func (table) solveEights([]byte, int, columns) (boards, size int) { return 0, 0 }
