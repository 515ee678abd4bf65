//go:build !purego

#include "textflag.h"

DATA rowNumbers<>+0(SB)/8, $0x0706050403020100
DATA rowNumbers<>+8(SB)/8, $0x0f0e0d0c0b0a0908
GLOBL rowNumbers<>(SB), RODATA|NOPTR, $16

// SHEAR loads eight rows, each shifted so that the last diagonal is its top bit.
// A row beyond the board has a shift below 0, which clears it.
#define SHEAR(first, sheared) \
	VMOVDQU   (8*first)(SI), Y2; \
	VSHUFPS   $0x88, (8*first+32)(SI), Y2, Y2; \
	VPERMQ    $0xD8, Y2, Y2; \
	VPMOVZXBD rowNumbers<>+first(SB), Y3; \
	VPSUBD    Y3, Y4, Y3; \
	VPSLLVD   Y3, Y2, Y2; \
	VPSLLD    X5, Y2, sheared

// DIAGONAL takes the next diagonal's rows from the top bits, and stores them as anti-diagonals.
#define DIAGONAL(rotation, at) \
	VMOVMSKPS Y0, AX; \
	VMOVMSKPS Y1, BX; \
	VPADDD    Y0, Y0, Y0; \
	VPADDD    Y1, Y1, Y1; \
	SHLL      $8, BX; \
	ORL       BX, AX; \
	MOVQ      rotation, CX; \
	ROLQ      CX, AX; \
	MOVQ      AX, at(DI)(DX*8); \
	DECQ      rotation

// func findEdgesAVX2(rows *[32]uint64, edges *[64]uint64, side int)
TEXT ·findEdgesAVX2(SB), NOSPLIT, $0-24
	MOVQ         rows+0(FP), SI
	MOVQ         edges+8(FP), DI
	MOVQ         side+16(FP), R8
	DECQ         R8                // the last diagonal's offset
	VMOVD        R8, X4
	VPBROADCASTD X4, Y4
	LEAQ         (R8)(R8*1), DX    // the last diagonal
	MOVQ         $31, AX
	SUBQ         DX, AX
	VMOVQ        AX, X5
	SHEAR(0, Y0)
	SHEAR(8, Y1)

	// An offset's rotation is half of it, and 32 more if it is odd. R8 and R9 take turns.
	LEAQ  -1(R8), R9
	MOVQ  R8, AX
	SHLQ  $5, AX
	SARQ  $1, R8
	ANDQ  $32, AX
	ADDQ  AX, R8
	XORQ  $32, AX
	SARQ  $1, R9
	ADDQ  AX, R9

pair:
	DIAGONAL(R8, 0)
	SUBQ $2, DX
	JLT  done
	DIAGONAL(R9, 8)
	JMP  pair

done:
	VZEROUPPER
	RET
