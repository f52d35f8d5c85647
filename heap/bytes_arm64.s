//go:build !race

#include "textflag.h"

// func loadAcquire(a Address) byte
TEXT ·loadAcquire(SB), NOSPLIT, $0-9
	MOVD  a+0(FP), R0
	LDARB (R0), R1
	MOVB  R1, ret+8(FP)
	RET

// func storeRelease(a Address, b byte)
TEXT ·storeRelease(SB), NOSPLIT, $0-9
	MOVD  a+0(FP), R0
	MOVBU b+8(FP), R1
	STLRB R1, (R0)
	RET
