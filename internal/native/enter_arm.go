package native

import "github.com/honejit/hone/internal/abi"

// The size of the poll routine's frame, and where it has the link register.
const pollFrame, pollLink = 16*8 + 5*4, pollFrame - 4

// stackBits is the logarithm of a guest stack's size, which the next line checks.
const stackBits = 23

var _ [abi.StackSize]struct{} = [1 << stackBits]struct{}{}
