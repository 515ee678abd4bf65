//go:build !amd64 || purego

package omok

import "github.com/boardmill/boardmill/solver"

func vectorVariants() []solver.Variant { return nil }
