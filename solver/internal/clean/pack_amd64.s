//go:build !purego

#include "textflag.h"

// func packAVX2(text []byte, side int, rows *[32]uint64) (size, ones, twos int)
TEXT ·packAVX2(SB), NOSPLIT, $0-64
	MOVQ text_base+0(FP), SI       // the row
	MOVQ text_len+8(FP), R8
	ADDQ SI, R8                    // the end of the text
	LEAQ -64(R8), R9               // the last row start that can be read
	MOVQ side+24(FP), CX           // rows to go
	MOVQ rows+32(FP), DI
	LEAQ -1(CX)(CX*1), DX          // bytes in a row
	CMPQ text_len+8(FP), $64
	JLT  refuse

	LEAQ         ·rowMasks+64(SB), AX
	SUBQ         DX, AX
	VMOVDQU      (AX), Y8
	VMOVDQU      32(AX), Y9
	MOVL         $0x2030, AX       // "0 "
	VMOVD        AX, X10
	VPBROADCASTW X10, Y10
	VPXOR        Y11, Y11, Y11     // the largest cell so far
	XORL         R10, R10          // ones
	XORL         R11, R11          // twos

row:
	CMPQ      SI, R9
	JHI       refuse
	PREFETCHT0 1024(SI)            // a hint only, so it may point past the text
	VPXOR     (SI), Y10, Y0
	VPXOR     32(SI), Y10, Y1
	VPAND     Y8, Y0, Y0
	VPAND     Y9, Y1, Y1
	VPMAXUW   Y0, Y1, Y2
	VPMAXUW   Y2, Y11, Y11
	VPACKUSWB Y1, Y0, Y0
	VPERMQ    $0xD8, Y0, Y0        // a byte a cell
	VPSLLW    $7, Y0, Y1
	VPSLLW    $6, Y0, Y0
	VPMOVMSKB Y1, AX
	VPMOVMSKB Y0, BX
	POPCNTL   AX, R12
	POPCNTL   BX, R13
	ADDQ      R12, R10
	ADDQ      R13, R11
	SHLQ      $32, BX
	ORQ       BX, AX
	MOVQ      AX, (DI)
	ADDQ      $8, DI
	ADDQ      DX, SI
	CMPB      (SI), $10
	JNE       blanks

ended:
	INCQ SI
	DECQ CX
	JNZ  row

	MOVL         $2, AX
	VMOVD        AX, X0
	VPBROADCASTW X0, Y0
	VPSUBUSW     Y0, Y11, Y11
	VPTEST       Y11, Y11
	JNZ          refuse
	SUBQ         text_base+0(FP), SI
	MOVQ         SI, size+40(FP)
	MOVQ         R10, ones+48(FP)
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
