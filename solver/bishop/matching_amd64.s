//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// In both kernels SI is the edge, AX its diagonal and BX its anti-diagonal. Y7 collects the changes.
#define BEGIN \
	MOVQ  edges_base+0(FP), SI; \
	MOVQ  edges_len+8(FP), CX; \
	VPXOR Y7, Y7, Y7; \
next: \
	MOVQ  edge_diagonal(SI), AX; \
	MOVQ  edge_anti(SI), BX

#define END \
	ADDQ   $edge__size, SI; \
	DECQ   CX; \
	JNZ    next; \
	VPTEST Y7, Y7; \
	SETNE  ret+24(FP); \
	VZEROUPPER; \
	RET

// func extendAVX2(edges []edge) bool
TEXT ·extendAVX2(SB), NOSPLIT, $0-25
	BEGIN
	VMOVDQU line_reached(AX), Y0
	VMOVDQU line_antiReached(BX), Y1
	VPANDN  Y1, Y0, Y2
	VPANDN  Y0, Y1, Y3
	VPAND   edge_taken(SI), Y2, Y2   // back
	VPAND   edge_open(SI), Y3, Y3    // forth
	VPOR    Y2, Y0, Y0
	VPOR    Y3, Y1, Y1
	VPOR    edge_onPath(SI), Y3, Y4
	VMOVDQU Y0, line_reached(AX)
	VMOVDQU Y1, line_antiReached(BX)
	VMOVDQU Y4, edge_onPath(SI)
	VPOR    Y2, Y3, Y3
	VPOR    Y3, Y7, Y7
	END

// func augmentAVX2(edges []edge) bool
TEXT ·augmentAVX2(SB), NOSPLIT, $0-25
	BEGIN
	VMOVDQU line_moved(AX), Y0
	VMOVDQU line_free(BX), Y1
	VMOVDQU edge_onPath(SI), Y4
	VMOVDQU edge_taken(SI), Y5
	VPANDN  Y4, Y0, Y2
	VPAND   Y1, Y2, Y2               // takes
	VPANDN  Y5, Y4, Y3
	VPAND   Y0, Y3, Y3
	VPOR    Y2, Y3, Y3               // flips
	VPOR    Y2, Y0, Y0
	VPXOR   Y3, Y1, Y1
	VPXOR   Y3, Y5, Y5
	VMOVDQU Y0, line_moved(AX)
	VMOVDQU Y1, line_free(BX)
	VMOVDQU Y5, edge_taken(SI)
	VPOR    Y3, Y7, Y7
	END
