//go:build !purego

#include "textflag.h"

// STEP adds the rows k below and k above to the vertical (Y1), falling (Y2) and rising (Y3) runs.
#define STEP(k) \
	VMOVDQU (8*k)(SI), Y4; \
	VMOVDQU (-8*k)(SI), Y5; \
	VPAND   Y4, Y1, Y1; \
	VPSRLQ  $k, Y4, Y4; \
	VPSRLQ  $k, Y5, Y5; \
	VPAND   Y4, Y2, Y2; \
	VPAND   Y5, Y3, Y3

// func candidatesAVX2(b *fives.Board, side int) uint32
TEXT ·candidatesAVX2(SB), NOSPLIT, $0-20
	MOVQ  b+0(FP), SI
	ADDQ  $64, SI           // past the margin
	MOVQ  side+8(FP), DX
	XORL  CX, CX            // the first of four rows
	XORL  BX, BX
	VPXOR Y15, Y15, Y15

rows:
	VMOVDQU (SI), Y0
	VMOVDQA Y0, Y1
	VMOVDQA Y0, Y2
	VMOVDQA Y0, Y3
	STEP(1)
	STEP(2)
	STEP(3)
	STEP(4)

	// Horizontal runs of two, four and five.
	VPSRLQ $1, Y0, Y4
	VPAND  Y4, Y0, Y0
	VPSRLQ $2, Y0, Y4
	VPAND  Y4, Y0, Y0
	VPSRLQ $1, Y0, Y4
	VPAND  Y4, Y0, Y0

	VPOR      Y1, Y0, Y0
	VPOR      Y3, Y2, Y2
	VPOR      Y2, Y0, Y0
	VPCMPEQQ  Y15, Y0, Y0
	VMOVMSKPD Y0, AX
	XORL      $15, AX
	SHLXL     CX, AX, AX
	ORL       AX, BX
	ADDQ      $32, SI
	ADDQ      $4, CX
	CMPQ      CX, DX
	JLT       rows

	MOVL BX, ret+16(FP)
	VZEROUPPER
	RET
