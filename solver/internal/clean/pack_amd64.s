//go:build !purego

#include "textflag.h"

DATA zeros<>(SB)/4, $"0 0 "
GLOBL zeros<>(SB), RODATA|NOPTR, $4

DATA twos<>(SB)/4, $0x02020202
GLOBL twos<>(SB), RODATA|NOPTR, $4

// func packAVX2(text []byte, side int, rows *[32]uint64) (size, ones, twos int)
TEXT ·packAVX2(SB), NOSPLIT, $0-64
	MOVQ text_base+0(FP), SI       // the row
	MOVQ text_len+8(FP), R8
	ADDQ SI, R8                    // the end of the text
	LEAQ -64(R8), R9               // the last row start that can be read
	MOVQ side+24(FP), CX
	MOVQ rows+32(FP), DI
	LEAQ -1(CX)(CX*1), DX          // bytes in a row
	LEAQ (DI)(CX*8), DI
	NEGQ CX                        // counts up to 0
	CMPQ text_len+8(FP), $64
	JLT  refuse

	LEAQ         ·rowMasks+64(SB), AX
	SUBQ         DX, AX
	VMOVDQU      (AX), Y8
	VMOVDQU      32(AX), Y9
	VPBROADCASTD zeros<>(SB), Y10
	VPXOR        Y11, Y11, Y11     // the largest cell of each column
	VPXOR        Y12, Y12, Y12     // the sum of each column
	XORL         R11, R11          // twos

row:
	CMPQ       SI, R9
	JHI        refuse
	VPXOR      (SI), Y10, Y0
	VPXOR      32(SI), Y10, Y1
	VPAND      Y8, Y0, Y0
	VPAND      Y9, Y1, Y1
	VPACKSSWB  Y1, Y0, Y0          // a wrong byte leaves its cell above 2
	VPERMQ     $0xD8, Y0, Y0       // a byte a cell
	VPMAXUB    Y0, Y11, Y11
	VPADDB     Y0, Y12, Y12
	VPSLLW     $7, Y0, Y1
	VPSLLW     $6, Y0, Y0
	VPMOVMSKB  Y1, AX
	VPMOVMSKB  Y0, BX
	MOVL       AX, (DI)(CX*8)
	MOVL       BX, 4(DI)(CX*8)
	POPCNTL    BX, BX
	ADDQ       BX, R11
	ADDQ       DX, SI
	CMPB       (SI), $10
	JNE        blanks

ended:
	INCQ SI
	INCQ CX
	JNZ  row

	VPBROADCASTD twos<>(SB), Y0
	VPSUBUSB     Y0, Y11, Y11
	VPTEST       Y11, Y11
	JNZ          refuse
	VPSADBW      Y11, Y12, Y12
	VEXTRACTI128 $1, Y12, X0
	VPADDQ       X0, X12, X0
	VPSRLDQ      $8, X0, X1
	VPADDQ       X0, X1, X0
	VMOVQ        X0, AX
	SUBQ         R11, AX
	SUBQ         R11, AX
	SUBQ         text_base+0(FP), SI
	MOVQ         SI, size+40(FP)
	MOVQ         AX, ones+48(FP)
	MOVQ         R11, twos+56(FP)
	VZEROUPPER
	RET

// The byte at SI is no LF: it may be a blank, or the CR of a CRLF.
blanks:
	MOVBLZX (SI), AX
	INCQ    SI
	CMPQ    SI, R8
	JCC     refuse
	CMPB    AX, $32
	JEQ     more
	CMPB    AX, $9
	JEQ     more
	CMPB    AX, $13
	JNE     refuse
	CMPB    (SI), $10
	JEQ     ended

refuse:
	MOVQ $0, size+40(FP)
	MOVQ $0, ones+48(FP)
	MOVQ $0, twos+56(FP)
	VZEROUPPER
	RET

more:
	CMPB (SI), $10
	JEQ  ended
	JMP  blanks
