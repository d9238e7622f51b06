package codegen

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/honejit/hone/internal/analysis"
	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// Selector drives instruction selection, and is the target's view of it.
//
// It goes through the function backward, so it meets every use of a value
// before the value. The target matches a tree of instructions at each root,
// and asks for the registers of the leaves. An instruction whose register
// nobody asked for was folded into all its users, and is skipped.
//
// A comparison is selected again at each use, right in front of it, so the
// flags never live long and need no allocation.
//
// The IR must be in SSA form, and have no i8 or i16 values.
type Selector struct {
	Func   *ssa.Func
	Out    *mach.Func
	Record *tuning.Record
	// Merges allows pairs of accesses.
	Merges bool

	target Target
	loops  *analysis.Loops
	values []selected // by Value
	root   ssa.Value
	inner  ssa.Value // an address that the root has asked for, while that is being selected
	block  ssa.Block
	tail   ssa.Value // the call that ends the block in place of its return, if one does
	place  int       // of the root in its block

	pendingResults []ssa.Value // of the call that comes next
	operands       []mach.Operand
	indexOf        []int32 // by Block: its place in Out.Blocks
	loopIndex      []int32 // by Loop: its place in Out.Loops
	constants
	cState
}

// selected is what selection knows of a value.
type selected struct {
	// vreg is the value's register, once it is selected. Until then users name
	// it by the negated Value, and those names are replaced at the end.
	vreg     mach.VReg
	twin     ssa.Value // a later value that its instruction defines too
	epoch    int32     // equal for two instructions of a block with no effect between them
	step     ssa.Value // of a counter: its next value
	passed   bool      // the walk has come to it, so it is no earlier than the root
	uses     uint8     // stops counting at 3
	needed   bool
	readWide bool // in the C convention: its upper half may matter
	sunk     bool // another instruction has taken over its effect
}

// MaxSlotsSize limits the bytes of a function's stack slots, so that offsets in its frame fit in 32 bits.
const MaxSlotsSize = 1 << 27

// Select translates f into out.
func (s *Selector) Select(f *ssa.Func, loops *analysis.Loops, target Target, out *mach.Func, record *tuning.Record) error {
	s.Func, s.Out, s.Record, s.target, s.loops = f, out, record, target, loops
	if err := s.begin(); err != nil {
		return err
	}
	s.makeRoom()
	s.resetConstants()
	s.survey()
	if s.c != nil {
		s.findWideReads()
		s.placeParams()
	}
	s.placeSlots()
	s.copyGraph()
	for i, b := range slices.Backward(loops.Order) {
		s.selectBlock(b, &out.Blocks[i])
	}
	if max(out.SlotsSize, out.OutgoingSize) > MaxSlotsSize {
		return fmt.Errorf("the stack slots of %s take more than %d bytes", f.Name, MaxSlotsSize)
	}
	if s.err == nil {
		s.finish()
	}
	return s.err
}

// makeRoom sizes the tables of Out by what is left in the function's blocks, so that they seldom grow.
func (s *Selector) makeRoom() {
	var insts, params, args int
	for i := range s.Func.Blocks {
		block := &s.Func.Blocks[i]
		insts, params, args = insts+len(block.Insts), params+len(block.Params), args+len(block.Params)*len(block.Preds)
	}
	out, edges := s.Out, len(s.Func.Edges)
	insts += insts/4 + len(s.Func.FloatingValues())
	out.Insts, out.Operands = dense.Room(out.Insts, insts), dense.Room(out.Operands, 5*insts/2)
	out.VRegs = append(dense.Room(out.VRegs, insts+params), mach.VRegData{})
	out.Blocks, out.Edges, out.Copies = dense.Room(out.Blocks, len(s.loops.Order)), dense.Room(out.Edges, edges), dense.Room(out.Copies, args)
}

// survey counts uses and numbers the epochs.
func (s *Selector) survey() {
	f := s.Func
	s.values = dense.Zeroed(s.values, len(f.Insts))
	count := func(operands []ssa.Value) {
		for _, x := range operands {
			s.values[x].uses = min(s.values[x].uses, 2) + 1
		}
	}
	var epoch int32
	for _, b := range s.loops.Order {
		epoch++
		for _, v := range f.Blocks[b].Insts {
			count(f.Args(v))
			s.values[v].epoch = epoch
			// Loads that trap all do so alike, so they may pass each other.
			if in := f.Inst(v); in.MustRun() && (in.Op.Info().Form != ssa.FormLoad || in.Flags&ssa.FlagVolatile != 0) {
				epoch++
			}
		}
		for _, e := range f.Blocks[b].Succs {
			count(f.Edges[e].Args)
			s.noteSteps(f.Edge(e))
		}
	}
}

// copyGraph gives Out its blocks, edges and loops.
func (s *Selector) copyGraph() {
	f, out, loops := s.Func, s.Out, s.loops
	s.indexOf = dense.Sized(s.indexOf, len(f.Blocks))
	s.loopIndex = dense.Sized(s.loopIndex, len(loops.Data))
	for i, b := range loops.Order {
		s.indexOf[b] = int32(i)
		loop := loops.Of(b)
		if data := &loops.Data[loop]; data.Header == b {
			if s.loopIndex[loop] = s.loopIndex[data.Parent]; data.Depth <= analysis.MaxHotDepth {
				out.Loops = append(out.Loops, mach.Loop{Parent: s.loopIndex[data.Parent], Blocks: mach.Range{Start: data.Start, End: data.End}, HasInner: data.HasInner})
				s.loopIndex[loop] = int32(len(out.Loops) - 1)
			}
		}
		out.Blocks = append(out.Blocks, mach.Block{Source: b, Weight: f.Blocks[b].Weight, Cold: f.Blocks[b].Cold, Loop: s.loopIndex[loop]})
		for _, param := range f.Blocks[b].Params {
			if b != ssa.Entry {
				s.values[param].vreg = s.Temp(f.Type(param))
			}
		}
	}
	for i, b := range loops.Order {
		out.Blocks[i].Succs.Start = int32(len(out.Edges))
		for _, e := range f.Blocks[b].Succs {
			to := s.indexOf[f.Edges[e].To]
			out.Edges = append(out.Edges, mach.Edge{From: int32(i), To: to, Weight: f.Edges[e].Weight})
		}
		out.Blocks[i].Succs.End = int32(len(out.Edges))
	}
	out.FindPreds()
	// The entry saves unnamed arguments and finds the aligned area, and any block may read a parameter that is in memory.
	framedAtEntry := out.FramePointer || out.ReturnsTwice || s.hasVaStart || s.AlignedBase != mach.NoVReg || len(s.inFrame) > 0
	if start := f.Frame.Start; start != ssa.Entry && !framedAtEntry {
		out.FrameStart = s.indexOf[start]
		for i, b := range loops.Order {
			out.Blocks[i].Bare = !f.Dominators().Dominates(start, b)
		}
	}
}

// selectBlock appends the block's instructions to Out, last first.
func (s *Selector) selectBlock(b ssa.Block, block *mach.Block) {
	f, out := s.Func, s.Out
	s.block, s.tail, s.sharedFrom = b, s.tailCallOf(b), int32(len(out.Operands))
	block.Insts.Start = int32(len(out.Insts))
	for place, v := range slices.Backward(f.Blocks[b].Insts) {
		in, state := f.Inst(v), s.values[v]
		s.values[v].passed = true
		if state.sunk || !state.needed && !in.MustRun() {
			continue
		}
		s.root, s.place = v, place
		first := len(out.Insts)
		if in.Op.Is(ssa.Terminator) {
			s.defineHoisted(b)
			s.passArguments(b, block)
		}
		vreg := s.selectValue(v)
		s.values[v].vreg = vreg
		slices.Reverse(out.Insts[first:])
	}
	if b == ssa.Entry {
		first := len(out.Insts)
		s.receiveParams()
		for i := first; i < len(out.Insts); i++ {
			out.Insts[i].Source = ssa.NoValue
		}
		slices.Reverse(out.Insts[first:])
	}
	block.Insts.End = int32(len(out.Insts))
}

func (s *Selector) selectValue(v ssa.Value) mach.VReg {
	switch in := s.Func.Inst(v); in.Op {
	case ssa.OpResult:
		s.pendingResults = append(s.pendingResults, v)
	case ssa.OpIntrinsic, ssa.OpThreadAddr:
		return s.selectForC(v)
	case ssa.OpReturn, ssa.OpCall, ssa.OpCallIndirect:
		if v == s.tail {
			s.target.(TailCalling).SelectTailCall(s)
		} else if in.Op != ssa.OpReturn || s.tail == ssa.NoValue {
			return s.target.Select(s, v)
		}
	case ssa.OpJump:
		var jump mach.Inst
		if in.Flags&ssa.FlagVolatile != 0 {
			jump.Traits = mach.Explicit
		}
		s.Emit(jump)
	case ssa.OpSwitch:
		if len(s.Func.Cases(v)) > 0 {
			return s.target.Select(s, v)
		}
		s.Emit(mach.Inst{}) // a jump along the first edge
	case s.Out.Registers.FreeExtension():
		return s.Reg(in.Args[0])
	case ssa.OpReadPinned:
		copied := s.Temp(in.Type)
		s.Emit(mach.Inst{}, mach.Operand{VReg: copied, Mode: mach.DefFixed, Loc: s.Out.Registers.Pinned[in.Imm].Loc()})
		return copied
	default:
		return s.target.Select(s, v)
	}
	return mach.NoVReg
}

func (s *Selector) passArguments(b ssa.Block, block *mach.Block) {
	f, out := s.Func, s.Out
	for i, e := range f.Blocks[b].Succs {
		start := int32(len(out.Copies))
		for k, arg := range f.Edges[e].Args {
			param := s.values[f.Blocks[f.Edges[e].To].Params[k]].vreg
			out.Copies = append(out.Copies, mach.Copy{Param: param, Arg: s.Copyable(arg)})
		}
		out.Edges[int(block.Succs.Start)+i].Copies = mach.Range{Start: start, End: int32(len(out.Copies))}
	}
}

// finish turns the instructions around, and replaces the names of values by their registers.
func (s *Selector) finish() {
	out := s.Out
	slices.Reverse(out.Insts)
	total := int32(len(out.Insts))
	for i := range out.Blocks {
		insts := &out.Blocks[i].Insts
		*insts = mach.Range{Start: total - insts.End, End: total - insts.Start}
	}
	for i := range out.Operands {
		out.Operands[i].VReg = s.resolve(out.Operands[i].VReg)
	}
	for i := range out.Copies {
		out.Copies[i].Arg = s.resolve(out.Copies[i].Arg)
	}
}

func (s *Selector) resolve(v mach.VReg) mach.VReg {
	for v < 0 {
		if int(-v) >= len(s.values) {
			return *s.lateVReg(v)
		}
		v = s.values[-v].vreg
	}
	return v
}

// Current returns the value that the target is selecting: the root, or the address of a slot or symbol that it needs.
func (s *Selector) Current() ssa.Value { return cmp.Or(s.inner, s.root) }

// Emit adds an instruction, after those already added for the current root.
func (s *Selector) Emit(in mach.Inst, operands ...mach.Operand) {
	out := s.Out
	in.Pos, in.Source, in.Operands.Start = s.Func.OwnPos(s.root), s.root, int32(len(out.Operands))
	out.Operands = append(out.Operands, operands...)
	in.Operands.End = int32(len(out.Operands))
	if out.Insts = append(out.Insts, in); in.Traits&mach.Calls != 0 {
		s.sharedFrom = in.Operands.End
	}
}

// Temp returns a new virtual register.
func (s *Selector) Temp(t ssa.Type) mach.VReg { return s.Out.NewVReg(mach.VRegData{Type: t}) }

// Physical returns a virtual register that stands for r, which is never allocated.
func (s *Selector) Physical(r mach.Reg) mach.VReg {
	if s.physical[r] == mach.NoVReg {
		s.physical[r] = s.Out.NewVReg(mach.VRegData{Type: s.Func.Pointer, Home: r.Loc(), Ambient: true})
	}
	return s.physical[r]
}

// Reg returns a virtual register with the value of v, for an operand of any mode.
// It may add instructions, which keep the condition flags.
func (s *Selector) Reg(v ssa.Value) mach.VReg {
	if s.isConstant(v) {
		return s.constantInReg(v)
	}
	switch in := s.Func.Inst(v); in.Op {
	case ssa.OpPinned:
		return s.Physical(s.Out.Registers.Pinned[in.Imm])
	case ssa.OpLoad:
		if s.Func.IsPinnedBase(v) {
			return s.Physical(s.Out.Registers.Pinned[s.Func.Memory.BaseRegister])
		}
	case ssa.OpParam:
		if _, inFrame := s.InFrame(v); !inFrame {
			break
		}
		return s.selectAddress(v)
	case ssa.OpSlotAddr:
		return s.selectAddress(v)
	case ssa.OpSymbolAddr:
		return s.HoistedAddress(v)
	}
	s.values[v].needed = true
	return mach.VReg(-v)
}

func (s *Selector) selectAddress(v ssa.Value) mach.VReg {
	s.inner = v
	address := s.target.Select(s, v)
	s.inner = ssa.NoValue
	return address
}

// HasOneUse reports whether v is an instruction that only one operand reads.
func (s *Selector) HasOneUse(v ssa.Value) bool {
	return s.Func.Home[v] != ssa.NoBlock && s.values[v].uses == 1
}

// IsPrivate reports whether v has one use and is in the current block, so that
// folding it into that use neither repeats its work nor moves it into a loop.
func (s *Selector) IsPrivate(v ssa.Value) bool {
	return s.Func.Home[v] == s.block && s.values[v].uses == 1
}

// IsLocal reports whether v is in the current block.
func (s *Selector) IsLocal(v ssa.Value) bool { return s.Func.Home[v] == s.block }

// CanSink reports whether v is a load that the current root may perform
// instead. Every value between the two must be private. Its one user may have
// been folded into a later root, which then asked for its register.
func (s *Selector) CanSink(v ssa.Value) bool {
	return s.IsPrivate(v) && s.isMovableLoad(v)
}

// CanSinkCompared is CanSink for a load that the root uses both itself and
// through a compare, when one instruction does the work of both.
func (s *Selector) CanSinkCompared(v, compare ssa.Value) bool {
	return s.Func.Home[v] == s.block && s.values[v].uses == 2 && s.IsPrivate(compare) && s.isMovableLoad(v)
}

func (s *Selector) isMovableLoad(v ssa.Value) bool {
	in := s.Func.Inst(v)
	return in.Op.Info().Form == ssa.FormLoad && in.Flags&ssa.FlagVolatile == 0 && !s.values[v].needed && s.values[v].epoch == s.values[s.root].epoch &&
		(!in.MayTrap() || siteOf(s.Func, v) == siteOf(s.Func, s.root)) // or a backtrace would name the wrong function
}

// Sink says that the current root performs the load v.
func (s *Selector) Sink(v ssa.Value) { s.values[v].sunk = true }

// UpperBound returns a number that the integer v, read as unsigned, plainly cannot exceed.
func (s *Selector) UpperBound(v ssa.Value) uint64 {
	switch in := s.Func.Inst(v); in.Op {
	case ssa.OpLoad:
		return in.Part.Mask()
	case ssa.OpAnd:
		if mask, ok := s.Func.IntConst(in.Args[1]); ok {
			return mask
		}
	case ssa.OpLShr:
		if count, ok := s.Func.IntConst(in.Args[1]); ok {
			return in.Type.Mask() >> (count % uint64(in.Type.Bits()))
		}
	}
	return s.Func.Type(v).Mask()
}

func alignUp(n, boundary int) int { return (n + boundary - 1) &^ (boundary - 1) }
