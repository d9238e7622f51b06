package codegen

// UnwindStep changes how the caller's registers are found, from Offset on. Only
// functions of the C convention have any.
type UnwindStep struct {
	Offset uint32
	Depth  uint32
	Kind   UnwindKind
	Reg    uint8 // as DWARF numbers it
}

// UnwindKind says what an UnwindStep tells.
type UnwindKind uint8

// The kinds of step.
const (
	UnwindFromSP  UnwindKind = iota // the caller's SP is Depth bytes above SP
	UnwindFromReg                   // the caller's SP is Depth bytes above Reg
	UnwindSaved                     // the caller's Reg is Depth bytes below the caller's SP
	// These serve a platform whose signals may overwrite the bytes just below SP.
	UnwindRestored // Reg has the caller's value again
	UnwindRemember // an epilogue begins
	UnwindRecall   // it has ended, and all is as it was before it
)

// SetFrameBase notes the distance from a frame pointer to the caller's SP, from here on.
func (e *Emitter) SetFrameBase(reg uint8, depth int) { e.unwind(UnwindFromReg, reg, depth) }

// NoteSaved notes how far below the caller's SP a register has just been saved.
func (e *Emitter) NoteSaved(reg uint8, depth int) { e.unwind(UnwindSaved, reg, depth) }

// NoteRestored notes that a saved register has just been loaded again.
func (e *Emitter) NoteRestored(reg uint8) { e.unwind(UnwindRestored, reg, 0) }

// BeginEpilogue says that the notes from here on hold only until EndEpilogue.
func (e *Emitter) BeginEpilogue() { e.unwind(UnwindRemember, 0, 0) }

// EndEpilogue goes back to what held at BeginEpilogue.
func (e *Emitter) EndEpilogue() { e.unwind(UnwindRecall, 0, 0) }

func (e *Emitter) unwind(kind UnwindKind, reg uint8, depth int) {
	if e.Func.IsC {
		e.code.Unwind = append(e.code.Unwind, UnwindStep{uint32(len(e.Bytes)), uint32(depth), kind, reg})
	}
}

func (e *Emitter) finishUnwind() {
	offsets := e.offsets()
	for i := range e.code.Unwind {
		e.code.Unwind[i].Offset = offsets.final(e.code.Unwind[i].Offset)
	}
}
