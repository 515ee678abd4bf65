//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA reversed<>+0(SB)/8, $0x08090a0b0c0d0e0f
DATA reversed<>+8(SB)/8, $0x0001020304050607
GLOBL reversed<>(SB), RODATA|NOPTR, $16

// The symbols by their low four bits: B, W and the dot. No other entry equals a byte that selects it.
DATA symbols<>+0(SB)/8, $0x57ffffffff42ffff
DATA symbols<>+8(SB)/8, $0xff2effffffffffff
GLOBL symbols<>(SB), RODATA|NOPTR, $16

// CLASSIFY checks the 32 cells at an offset from SI. It leaves them in reverse order, with the top bit
// set for the white stones and for all stones.
#define CLASSIFY(at, white, stones) \
	VMOVDQU     (at+16)(SI), X0; \
	VINSERTI128 $1, (at)(SI), Y0, Y0; \
	VPSHUFB     Y8, Y0, Y0; \
	VPSHUFB     Y0, Y9, Y1; \
	VPXOR       Y0, Y1, Y1; \
	VPOR        Y1, Y10, Y10; \
	VPSLLW      $7, Y0, white; \
	VPADDB      Y0, Y0, stones

// ROUND is one round of the loop in addBlock: it takes R10, which is from, and leaves next.
#define ROUND(next) \
	LEAQ  (R9)(R10*2), next; \
	ANDNQ next, DX, R10

// func addBlocksAVX2(state *scanState, cells []byte) bool
TEXT ·addBlocksAVX2(SB), NOSPLIT, $0-33
	MOVQ           state+0(FP), AX
	MOVQ           scanState_weight(AX), R12
	MOVQ           scanState_value(AX), R13
	XORL           R14, R14               // white stones
	XORL           DI, DI                 // all stones
	MOVQ           cells_base+8(FP), SI
	ADDQ           cells_len+16(FP), SI
	VBROADCASTI128 reversed<>(SB), Y8
	VBROADCASTI128 symbols<>(SB), Y9
	VPXOR          Y10, Y10, Y10          // nonzero after a wrong cell
	CMPQ           SI, cells_base+8(FP)
	JLS            done
	CLASSIFY(-32, Y2, Y3)
	CLASSIFY(-64, Y4, Y5)

// Each block is classified during the one before, so that the scan does not wait for it.
block:
	VPMOVMSKB Y2, R8
	VPMOVMSKB Y3, R10
	VPMOVMSKB Y4, AX
	VPMOVMSKB Y5, BX
	SUBQ      $64, SI
	CMPQ      SI, cells_base+8(FP)
	JLS       scan
	CLASSIFY(-32, Y2, Y3)
	CLASSIFY(-64, Y4, Y5)

scan:
	SHLQ    $32, AX
	SHLQ    $32, BX
	ORQ     AX, R8             // white
	ORQ     BX, R10            // stones
	MOVQ    R10, R9
	NOTQ    R9                 // empty
	POPCNTQ R8, AX
	POPCNTQ R10, BX
	ADDQ    AX, R14
	ADDQ    BX, DI

	// A stone that is not after a white one is after a black one, unless it is the first and the weight is 0.
	BLSRQ   R10, DX
	XORL    R11, R11
	TESTQ   R12, R12
	CMOVQNE R10, DX
	SETGT   R11
	LEAQ    (R9)(R8*2), AX
	ADDQ    AX, R11            // afterWhite
	MOVQ    R11, AX
	XORQ    R8, AX
	ANDQ    AX, DX             // differs
	LEAQ    (R9)(DX*2), AX
	ANDNQ   DX, AX, AX         // runStarts
	ANDQ    R8, AX
	LEAQ    (R9)(DX*1), BX
	ADDQ    BX, AX
	XORQ    R8, AX
	ANDQ    DX, AX             // resets
	XORQ    AX, R10            // counted
	LEAQ    (R9)(AX*1), DX     // all else

	BLSMSKQ AX, BX
	ANDQ    R9, BX
	POPCNTQ BX, BX
	IMULQ   R12, BX
	ADDQ    BX, R13

	// The new weight: the counted stones after the last reset. Without a reset, LZCNT gives 64 and a carry.
	XORL    BX, BX
	LZCNTQ  AX, CX
	CMOVQCC BX, R12
	SBBL    $0, CX
	NOTL    CX
	ANDQ    R10, R8
	SHRXQ   CX, R10, AX
	SHRXQ   CX, R8, R8
	POPCNTQ AX, AX
	POPCNTQ R8, R8
	SUBQ    AX, R12
	LEAQ    (R12)(R8*2), R12

	ANDQ    R9, R11            // the empty cells that are not after a white stone
	POPCNTQ R11, R8
	IMUL3Q  $7, R8, R8

// Most blocks need no more than seven rounds, and doing them all spares a branch that cannot be predicted.
// An empty cell is passed in the first few of them. So the XOR of all rounds is the lowest binary digit
// of that number, the XOR of the even ones the next, and the fourth round the highest.
rounds:
	ROUND(AX)
	ROUND(BX)
	ROUND(R15)
	XORQ R15, AX
	ROUND(CX)
	ROUND(R15)
	XORQ R15, AX
	ROUND(R15)
	XORQ R15, BX
	ROUND(R15)
	XORQ R15, AX

	// After a black stone, the digits are inverted: they give 7 less the number, and R8 takes the sevens away.
	XORQ    R11, CX
	XORQ    CX, BX
	XORQ    BX, AX
	ANDNQ   R9, AX, AX
	ANDNQ   R9, BX, BX
	ANDNQ   R9, CX, CX
	POPCNTQ AX, AX
	POPCNTQ BX, BX
	POPCNTQ CX, CX
	SUBQ    R8, AX
	LEAQ    (BX)(CX*2), BX
	LEAQ    (AX)(BX*2), AX
	ADDQ    AX, R13
	TESTQ   R10, R10
	JZ      next
	TESTQ   R9, R9             // without an empty cell there is nothing to add
	JNZ     rounds

next:
	CMPQ SI, cells_base+8(FP)
	JHI  block

done:
	MOVQ   state+0(FP), AX
	MOVQ   R12, scanState_weight(AX)
	MOVQ   R13, scanState_value(AX)
	SUBQ   R14, DI
	ADDQ   R14, scanState_white(AX)
	ADDQ   DI, scanState_black(AX)
	VPTEST Y10, Y10
	SETEQ  ret+32(FP)
	VZEROUPPER
	RET
