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

// func fillAVX2(s *search, text *byte) int
TEXT ·fillAVX2(SB), NOSPLIT, $0-24
	MOVQ         s+0(FP), BX
	MOVQ         search_rows(BX), R8
	MOVQ         search_rows+8(BX), R9 // rows to go
	MOVQ         search_stride(BX), R10
	LEAQ         -const_border(R10), R11 // cells in a row
	MOVQ         search_start(BX), R12 // the index of the row's first
	MOVQ         search_grid(BX), BX
	VPBROADCASTD constants<>+0(SB), Y8
	VPBROADCASTD constants<>+4(SB), Y9
	VPBROADCASTD constants<>+8(SB), Y10
	VPBROADCASTD constants<>+12(SB), Y11
	VPMOVZXBD    lanes<>(SB), Y7
	VPXOR        Y6, Y6, Y6
	VPXOR        Y14, Y14, Y14         // nonzero after a wrong cell
	XORL         DX, DX

row:
	MOVQ         text+8(FP), SI
	ADDQ         (R8), SI
	LEAQ         (BX)(R12*4), DI
	MOVQ         R11, CX
	VMOVD        R12, X12
	VPBROADCASTD X12, Y12
	VPADDD       Y7, Y12, Y12          // each lane's index
	LEAQ         (R12)(R11*1), R13
	VMOVD        R13, X13
	VPBROADCASTD X13, Y13              // the index at which the row ends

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

	VMOVDQU Y6, 4(BX)(R13*4)           // the border's nine holes
	MOVL    $0, (BX)(R13*4)
	ADDQ    R10, R12
	ADDQ    $8, R8
	DECQ    R9
	JNZ     row

	MOVQ    $-1, AX
	VPTEST  Y14, Y14
	CMOVQNE AX, DX
	MOVQ    DX, ret+16(FP)
	VZEROUPPER
	RET

// The macros work on the search at index i from SI, whose grid, entry and address of path[top] stay in registers.
#define LOAD(i, grid, entry, top) \
	MOVQ (i*search__size+search_grid)(SI), grid; \
	MOVL (i*search__size+search_entry)(SI), entry; \
	MOVQ (i*search__size+search_top)(SI), top; \
	SHLQ $2, top; \
	ADDQ (i*search__size+search_path)(SI), top

#define STORE(i, entry, top) \
	MOVL entry, (i*search__size+search_entry)(SI); \
	SUBQ (i*search__size+search_path)(SI), top; \
	SARQ $2, top; \
	MOVQ top, (i*search__size+search_top)(SI)

// STEP is one round of finishPortable's loop, with the cell in BX, its jump in CX and onPath in DI.
// It ends by comparing the next entry with onPath.
#define STEP(i, grid, entry, top) \
	MOVL    entry, 4(top); \
	MOVL    entry, BX; \
	ANDL    $const_indexMask, BX; \
	LEAQ    (grid)(BX*4), BX; \
	SHRL    $const_indexBits, entry; \
	LEAQ    -(const_unseen>>const_indexBits)(entry), CX; \
	MOVQ    (i*search__size+search_stride)(SI), DX; \
	IMULQ   CX, DX; \
	MOVL    (BX)(CX*4), entry; \
	NEGQ    CX; \
	MOVL    (BX)(CX*4), CX; \
	CMPL    CX, entry; \
	CMOVLHI CX, entry; \
	MOVL    (BX)(DX*4), CX; \
	NEGQ    DX; \
	MOVL    (BX)(DX*4), DX; \
	CMPL    CX, entry; \
	CMOVLHI CX, entry; \
	CMPL    DX, entry; \
	CMOVLHI DX, entry; \
	LEAL    1(entry), CX; \
	LEAQ    4(top), DX; \
	SUBQ    $4, top; \
	CMPL    entry, $const_unseen; \
	CMOVLCS 4(top), entry; \
	CMOVLCC DI, CX; \
	CMOVQCC DX, top; \
	MOVL    CX, (BX); \
	CMPL    entry, DI

// func finishCMOV(s *search)
TEXT ·finishCMOV(SB), NOSPLIT, $0-8
	MOVQ s+0(FP), SI
	MOVL $const_onPath, DI
	LOAD(0, AX, R8, R9)

step:
	STEP(0, AX, R8, R9)
	JNE step
	STORE(0, R8, R9)
	RET

// func finishAny(all *[3]search)
TEXT ·finishAny(SB), NOSPLIT, $0-8
	MOVQ all+0(FP), SI
	MOVL $const_onPath, DI
	LOAD(0, AX, R8, R9)
	LOAD(1, R14, R10, R11)
	LOAD(2, R15, R12, R13)

steps:
	STEP(0, AX, R8, R9)
	JEQ over
	STEP(1, R14, R10, R11)
	JEQ over
	STEP(2, R15, R12, R13)
	JNE steps

over:
	STORE(0, R8, R9)
	STORE(1, R10, R11)
	STORE(2, R12, R13)
	RET
