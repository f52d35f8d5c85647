#include "textflag.h"

// func Prefetch(addresses []Address)
TEXT ·Prefetch(SB), NOSPLIT, $0-24
	MOVQ addresses_base+0(FP), SI
	MOVQ addresses_len+8(FP), CX
	LEAQ (SI)(CX*8), CX
	JMP  test

next:
	MOVQ       (SI), AX
	PREFETCHT0 (AX)
	ADDQ       $8, SI

test:
	CMPQ SI, CX
	JB   next
	RET

// func PrefetchObjects(addresses []Address)
TEXT ·PrefetchObjects(SB), NOSPLIT, $0-24
	MOVQ addresses_base+0(FP), SI
	MOVQ addresses_len+8(FP), CX
	LEAQ (SI)(CX*8), CX
	JMP  test

next:
	MOVQ       (SI), AX
	PREFETCHT0 (AX)
	PREFETCHT0 24(AX)
	ADDQ       $8, SI

test:
	CMPQ SI, CX
	JB   next
	RET

// func PrefetchForWrite(addresses []Address)
TEXT ·PrefetchForWrite(SB), NOSPLIT, $0-24
	MOVQ addresses_base+0(FP), SI
	MOVQ addresses_len+8(FP), CX
	LEAQ (SI)(CX*8), CX
	JMP  test

next:
	MOVQ       (SI), AX
	BYTE $0x0f; BYTE $0x0d; BYTE $0x08 // PREFETCHW (AX), which the assembler lacks
	ADDQ       $8, SI

test:
	CMPQ SI, CX
	JB   next
	RET

// func PrefetchAround(addresses []Address, before, after Size)
TEXT ·PrefetchAround(SB), NOSPLIT, $0-40
	MOVQ addresses_base+0(FP), SI
	MOVQ addresses_len+8(FP), CX
	MOVQ before+24(FP), R8
	MOVQ after+32(FP), R9
	LEAQ (SI)(CX*8), CX
	JMP  test

next:
	MOVQ (SI), AX
	LEAQ (AX)(R9*1), BX
	SUBQ R8, AX
	ANDQ $-64, AX
	ADDQ $8, SI

line:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	CMPQ       AX, BX
	JB         line

test:
	CMPQ SI, CX
	JB   next
	RET
