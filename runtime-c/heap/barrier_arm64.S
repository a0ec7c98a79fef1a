// The write barrier's slow way, for a card that is clean. It dirties the card and its group. A signal does not preempt
// it, so no pause finds one dirty without the other. The card's address is in x16, and it returns to x17, as the caller
// may not have saved x30. It changes no other register.
#include "asm.h"

	.text
FUNCTION(fv_dirty_card)
	str	x0, [sp, #-16]!
	strb	wzr, [x16]
	adrp	x0, fv_cards
	sub	x16, x16, x0
	adrp	x0, fv_card_groups
	add	x16, x0, x16, lsr #CARD_GROUP_SHIFT
	ldrb	w0, [x16]
	cbz	w0, 1f
	strb	wzr, [x16]
1:	ldr	x0, [sp], #16
	br	x17
END(fv_dirty_card)

	.section .note.GNU-stack, "", %progbits
