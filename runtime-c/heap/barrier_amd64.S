// The write barrier's slow way, for a card that is clean. It dirties the card and its group. A signal does not preempt
// it, so no pause finds one dirty without the other. There is an entry for each register that may hold the card's index,
// and it changes no other.
#include "asm.h"

.macro ENTRY index, base=rax
FUNCTION(fv_dirty_card_\index)
	push	%\base
	lea	fv_cards(%rip), %\base
	movb	$0, (%\base,%\index)
	shr	$CARD_GROUP_SHIFT, %\index
	lea	fv_card_groups(%rip), %\base
	cmpb	$0, (%\base,%\index)
	je	1f
	movb	$0, (%\base,%\index)
1:	pop	%\base
	ret
END(fv_dirty_card_\index)
.endm

	.text
	ENTRY	rax, rbx
.irp index, rbx, rcx, rdx, rsi, rdi, r8, r9, r10, r11, r12, r13, r15
	ENTRY	\index
.endr

	.section .note.GNU-stack, "", %progbits
