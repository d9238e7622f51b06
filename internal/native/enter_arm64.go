package native

// The size of the poll routine's frame, and where it has the link register.
const pollFrame, pollLink = (9 + 32) * 16, 8 * 16
