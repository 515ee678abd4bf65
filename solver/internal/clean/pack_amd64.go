//go:build !purego

package clean

import "golang.org/x/sys/cpu"

// HasAVX2 tells whether the vector kernels are built and the processor runs them.
var HasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

// Pack is the fastest Packer that the processor runs.
func Pack(text []byte, side int, rows *[32]uint64) (size, ones, twos int) {
	if HasAVX2 {
		return packAVX2(text, side, rows)
	}
	return PackPortable(text, side, rows)
}

//go:noescape
func packAVX2(text []byte, side int, rows *[32]uint64) (size, ones, twos int)
