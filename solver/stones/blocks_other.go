//go:build !amd64 || purego

package stones

func (t *tally) addBlocks(cells []byte) bool { return t.addBlocksPortable(cells) }
