#include "textflag.h"

// func Prefetch(addresses []Address)
TEXT ·Prefetch(SB), NOSPLIT, $0-24
	MOVD addresses_base+0(FP), R0
	MOVD addresses_len+8(FP), R1
	CBZ  R1, done

next:
	MOVD.P 8(R0), R2
	PRFM   (R2), PLDL1KEEP
	SUB    $1, R1
	CBNZ   R1, next

done:
	RET

// func PrefetchObjects(addresses []Address)
TEXT ·PrefetchObjects(SB), NOSPLIT, $0-24
	MOVD addresses_base+0(FP), R0
	MOVD addresses_len+8(FP), R1
	CBZ  R1, done

next:
	MOVD.P 8(R0), R2
	PRFM   (R2), PLDL1KEEP
	PRFM   24(R2), PLDL1KEEP
	SUB    $1, R1
	CBNZ   R1, next

done:
	RET

// func PrefetchForWrite(addresses []Address)
TEXT ·PrefetchForWrite(SB), NOSPLIT, $0-24
	MOVD addresses_base+0(FP), R0
	MOVD addresses_len+8(FP), R1
	CBZ  R1, done

next:
	MOVD.P 8(R0), R2
	PRFM   (R2), PSTL1KEEP
	SUB    $1, R1
	CBNZ   R1, next

done:
	RET

// func PrefetchAround(addresses []Address, before, after Size)
TEXT ·PrefetchAround(SB), NOSPLIT, $0-40
	MOVD addresses_base+0(FP), R0
	MOVD addresses_len+8(FP), R1
	MOVD before+24(FP), R4
	MOVD after+32(FP), R5
	CBZ  R1, done

next:
	MOVD.P 8(R0), R2
	ADD    R5, R2, R3
	SUB    R4, R2
	AND    $-64, R2

line:
	PRFM (R2), PLDL1KEEP
	ADD  $64, R2
	CMP  R3, R2
	BLO  line
	SUB  $1, R1
	CBNZ R1, next

done:
	RET
