package native

// flushInstructions makes instruction fetches see what was written. The caches are coherent, so a barrier is enough.
func flushInstructions([]byte)
