//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// By the low four bits of a byte: X, the dot and O. No other entry equals a byte that selects it.
DATA symbols<>+0(SB)/8, $0xffffffffffffffff
DATA symbols<>+8(SB)/8, $0x4f2effffffffff58
GLOBL symbols<>(SB), RODATA|NOPTR, $16

DATA digits<>+0(SB)/8, $0
DATA digits<>+8(SB)/8, $0x0200000000000001
GLOBL digits<>(SB), RODATA|NOPTR, $16

// The values of the nine ternary digits, as factors for each byte and then for each pair of bytes.
DATA byteFactors<>+0(SB)/8, $0x1b0903011b090301
DATA byteFactors<>+8(SB)/8, $1
GLOBL byteFactors<>(SB), RODATA|NOPTR, $16

DATA pairFactors<>+0(SB)/8, $0x0051005100010001
DATA pairFactors<>+8(SB)/8, $6561
GLOBL pairFactors<>(SB), RODATA|NOPTR, $16

// This gathers the first byte of four verdicts, and then their second.
DATA firstBytes<>+0(SB)/8, $0x0d0905010c080400
DATA firstBytes<>+8(SB)/8, $0xffffffffffffffff
GLOBL firstBytes<>(SB), RODATA|NOPTR, $16

// TWO reads the boards at SI and four lines further, and leaves three terms of each one's index.
// Y6 collects the bytes that are no symbols, and Y7 those that differ from the first line's.
#define TWO(terms) \
	VMOVDQU     (SI), X4; \
	VINSERTI128 $1, (SI)(DX*4), Y4, Y4; \
	ADDQ        DX, SI; \
	VPSHUFB     Y4, Y8, Y5; \
	VPXOR       Y4, Y5, Y5; \
	VPOR        Y5, Y6, Y6; \
	VPXOR       Y4, Y12, Y5; \
	VPOR        Y5, Y7, Y7; \
	VPSHUFB     Y4, Y9, Y4; \
	VPMADDUBSW  Y10, Y4, Y4; \
	VPMADDWD    Y11, Y4, terms

// func solveEightsAVX2(verdicts *[positions]verdict, text *byte, stride, boards int, lineEnd *[16]byte, to *columns) int
TEXT ·solveEightsAVX2(SB), NOSPLIT, $0-56
	MOVQ           verdicts+0(FP), BX
	MOVQ           text+8(FP), SI
	MOVQ           stride+16(FP), DX
	MOVQ           lineEnd+32(FP), AX
	MOVQ           to+40(FP), DI
	MOVQ           columns_valid(DI), R8
	MOVQ           columns_reasons(DI), R9
	MOVQ           columns_x(DI), R10
	MOVQ           columns_o(DI), R11
	VBROADCASTI128 symbols<>(SB), Y8
	VBROADCASTI128 digits<>(SB), Y9
	VBROADCASTI128 byteFactors<>(SB), Y10
	VBROADCASTI128 pairFactors<>(SB), Y11
	VBROADCASTI128 (SI), Y12
	VBROADCASTI128 (AX), Y13
	VBROADCASTI128 firstBytes<>(SB), Y15
	VPXOR          Y6, Y6, Y6
	VPXOR          Y7, Y7, Y7
	VPCMPGTB       Y6, Y10, Y14           // the cells
	XORL           CX, CX

eight:
	TWO(Y0)
	TWO(Y1)
	TWO(Y2)
	TWO(Y3)
	LEAQ   (SI)(DX*4), SI
	VPAND  Y14, Y6, Y4
	VPAND  Y13, Y7, Y5
	VPOR   Y4, Y5, Y4
	VPTEST Y4, Y4
	JNZ    done

	VPHADDD      Y1, Y0, Y0
	VPHADDD      Y3, Y2, Y2
	VPHADDD      Y2, Y0, Y0
	VPCMPEQD     Y2, Y2, Y2
	VPXOR        Y1, Y1, Y1
	VPGATHERDD   Y2, (BX)(Y0*4), Y1
	VPSHUFB      Y15, Y1, Y0
	VEXTRACTI128 $1, Y0, X2
	VPUNPCKLDQ   X2, X0, X0
	VMOVQ        X0, (R8)(CX*1)
	VMOVHPS      X0, (R9)(CX*1)
	VPSLLD       $8, Y1, Y0
	VPSRLD       $24, Y0, Y0
	VPSRLD       $24, Y1, Y1
	VMOVDQU      Y0, (R10)(CX*4)
	VMOVDQU      Y1, (R11)(CX*4)
	ADDQ         $8, CX
	CMPQ         CX, boards+24(FP)
	JLT          eight

done:
	MOVQ CX, ret+48(FP)
	VZEROUPPER
	RET
