//go:build !amd64 || purego

package clean

// HasAVX2 tells whether the vector kernels are built and the processor runs them.
const HasAVX2 = false

// Pack is the fastest Packer that the processor runs.
func Pack(text []byte, side int, rows *[32]uint64) (size, ones, twos int) {
	return PackPortable(text, side, rows)
}
