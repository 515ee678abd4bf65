//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA lanes<>+0(SB)/8, $0x0706050403020100
GLOBL lanes<>(SB), RODATA|NOPTR, $8

DATA constants<>+0(SB)/4, $0x30  // the digit 0
DATA constants<>+4(SB)/4, $0x3a  // the byte after the digit 9
DATA constants<>+8(SB)/4, $const_hole
DATA constants<>+12(SB)/4, $8
GLOBL constants<>(SB), RODATA|NOPTR, $16

// func fillRowAVX2(row *uint32, at int, text *byte, n int) int
TEXT ·fillRowAVX2(SB), NOSPLIT, $0-40
	MOVQ         row+0(FP), DI
	MOVQ         text+16(FP), SI
	MOVQ         n+24(FP), CX
	VPBROADCASTD constants<>+0(SB), Y8
	VPBROADCASTD constants<>+4(SB), Y9
	VPBROADCASTD constants<>+8(SB), Y10
	VPBROADCASTD constants<>+12(SB), Y11
	MOVQ         at+8(FP), AX
	VMOVD        AX, X12
	VPBROADCASTD X12, Y12
	ADDQ         CX, AX
	VMOVD        AX, X13
	VPBROADCASTD X13, Y13              // the index at which the row ends
	VPMOVZXBD    lanes<>(SB), Y0
	VPADDD       Y0, Y12, Y12          // each lane's index
	VPXOR        Y14, Y14, Y14         // nonzero after a wrong cell
	XORL         DX, DX

// A digit's low five bits, shifted over the index, are its jump and the bit of an unseen cell.
// The sixth lands in the top bit, which masking with the shifted comparison clears.
eight:
	VPMOVZXBD (SI), Y0
	VPCMPGTD  Y12, Y13, Y1             // in the row
	VPCMPGTD  Y8, Y0, Y2
	VPCMPGTD  Y0, Y9, Y3
	VPAND     Y3, Y2, Y2
	VPAND     Y1, Y2, Y2               // digits
	VPCMPEQD  Y10, Y0, Y3
	VPXOR     Y2, Y1, Y1               // the others must be holes
	VPANDN    Y1, Y3, Y3
	VPOR      Y3, Y14, Y14
	VMOVMSKPS Y1, AX
	POPCNTL   AX, AX
	ADDQ      AX, DX
	VPSLLD    $const_indexBits, Y0, Y0
	VPOR      Y12, Y0, Y0
	VPSRLD    $1, Y2, Y2
	VPAND     Y2, Y0, Y0
	VMOVDQU   Y0, (DI)
	VPADDD    Y11, Y12, Y12
	ADDQ      $8, SI
	ADDQ      $32, DI
	SUBQ      $8, CX
	JGT       eight

	MOVQ    $-1, AX
	VPTEST  Y14, Y14
	CMOVQNE AX, DX
	MOVQ    DX, ret+32(FP)
	VZEROUPPER
	RET

// func searchBMI(grid, path *uint32, stride int, entry uint32) int32
TEXT ·searchBMI(SB), NOSPLIT, $0-36
	MOVQ grid+0(FP), SI
	MOVQ path+8(FP), DI
	MOVQ stride+16(FP), R8
	MOVL entry+24(FP), AX
	MOVQ DI, R9                    // path[depth-1]; the search ends below path[0]
	MOVL $const_onPath, R10

step:
	MOVL    AX, 4(R9)
	MOVL    AX, BX
	ANDL    $const_indexMask, BX
	LEAQ    (SI)(BX*4), BX         // the cell
	SHRL    $const_indexBits, AX
	LEAQ    -16(AX), CX            // the jump, without the bit of an unseen cell
	MOVQ    CX, DX
	IMULQ   R8, DX
	MOVL    (BX)(CX*4), AX
	NEGQ    CX
	MOVL    (BX)(CX*4), CX
	CMPL    CX, AX
	CMOVLHI CX, AX
	MOVL    (BX)(DX*4), CX
	NEGQ    DX
	MOVL    (BX)(DX*4), DX
	CMPL    CX, AX
	CMOVLHI CX, AX
	CMPL    DX, AX
	CMOVLHI DX, AX
	CMPL    AX, R10
	JEQ     loop

	LEAL    1(AX), CX
	LEAQ    -4(R9), DX
	LEAQ    4(R9), R11
	CMPL    AX, $const_unseen
	CMOVLCS (R9), AX
	CMOVLCC R10, CX
	CMOVQCC R11, DX
	MOVL    CX, (BX)
	MOVQ    DX, R9
	CMPQ    R9, DI
	JCC     step

	MOVL CX, ret+32(FP)
	RET

loop:
	MOVL $const_endless, ret+32(FP)
	RET
