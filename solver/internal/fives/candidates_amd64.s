//go:build !purego

#include "textflag.h"

// PAIRS takes the four rows at SI, and finds the stones that have another below them, below to the right,
// and below to the left.
#define PAIRS(rows, vertical, falling, rising) \
	VMOVDQU (SI), rows; \
	VMOVDQU 8(SI), Y8; \
	VPAND   Y8, rows, vertical; \
	VPSRLQ  $1, Y8, Y9; \
	VPADDQ  Y8, Y8, Y8; \
	VPAND   Y9, rows, falling; \
	VPAND   Y8, rows, rising; \
	ADDQ    $32, SI

// func candidatesAVX2(rows *[MaxSide]uint64, side int) uint32
TEXT ·candidatesAVX2(SB), NOSPLIT, $0-20
	MOVQ  rows+0(FP), SI
	MOVQ  side+8(FP), DX
	XORL  CX, CX            // the first of four rows
	XORL  BX, BX
	VPXOR Y15, Y15, Y15
	VPXOR Y14, Y14, Y14     // the rising runs that start in these rows
	PAIRS(Y4, Y5, Y6, Y7)

rows:
	VMOVDQA Y4, Y0
	VMOVDQA Y5, Y1
	VMOVDQA Y6, Y2
	VMOVDQA Y7, Y3
	PAIRS(Y4, Y5, Y6, Y7)

	// A five is a pair, the pair two rows below, and the stone four rows below.
	VPERM2I128 $0x21, Y5, Y1, Y8
	VPERM2I128 $0x21, Y6, Y2, Y9
	VPERM2I128 $0x21, Y7, Y3, Y10
	VPAND      Y4, Y1, Y1
	VPAND      Y8, Y1, Y1
	VPSRLQ     $2, Y4, Y8
	VPAND      Y8, Y9, Y9
	VPSRLQ     $2, Y9, Y9
	VPAND      Y9, Y2, Y2
	VPSRLQ     $2, Y3, Y3
	VPAND      Y10, Y3, Y3
	VPSRLQ     $2, Y3, Y3
	VPOR       Y14, Y2, Y2
	VPAND      Y4, Y3, Y14

	// Horizontal runs of two, four and five.
	VPSRLQ $1, Y0, Y8
	VPAND  Y8, Y0, Y0
	VPSRLQ $2, Y0, Y8
	VPAND  Y8, Y0, Y0
	VPSRLQ $1, Y0, Y8
	VPAND  Y8, Y0, Y0

	VPOR      Y1, Y2, Y2
	VPOR      Y2, Y0, Y0
	VPCMPEQQ  Y15, Y0, Y0
	VMOVMSKPD Y0, AX
	XORL      $15, AX
	SHLXL     CX, AX, AX
	ORL       AX, BX
	ADDQ      $4, CX
	CMPQ      CX, DX
	JLT       rows

	MOVL BX, ret+16(FP)
	VZEROUPPER
	RET
