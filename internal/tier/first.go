package tier

import (
	"github.com/honejit/hone/internal/abi"
	"github.com/honejit/hone/internal/ssa"
)

// Trigger says when a function's first tier makes an abi.HotRequest.
type Trigger struct {
	Self ssa.Symbol
	// Heat is the address of a word, at first zero, that counts entries and iterations.
	// A request is made whenever it passes Threshold, and it then starts again.
	Heat      uint64
	Threshold uint32
}

// First makes the prepared function a first tier.
func (r *Rewriter) First(trigger Trigger) {
	f, b := r.f, &r.b
	frame := b.SlotAddr(f.NewSlot(ssa.SlotData{Size: r.frameSize, Align: frameAlign, Name: "variables"}))
	r.keepInFrame(frame)

	body := r.split(ssa.Entry, 0)
	for offset := int32(0); offset < r.frameSize; offset += frameAlign {
		b.Store(ssa.Address{Base: frame, Offset: offset, Flags: ssa.FlagNoTrap}, f.Const(ssa.V128, 0))
	}
	r.askWhenHot(trigger, ssa.Entry, body)
	b.Jump(body)
	if len(r.loops.Data) == 1 {
		return
	}

	leave := r.coldBlock()
	b.SetBlock(leave)
	r.returnThrough(f.AddParam(leave, f.Pointer), frame)
	for _, loop := range r.loops.Data[1:] {
		rest := r.splitHeader(loop.Header)
		continuation := r.askWhenHot(trigger, loop.Header, rest)
		b.Branch(b.Compare(ssa.Ne, continuation, r.word(0)), ssa.Destination{Block: leave, Args: []ssa.Value{continuation}}, ssa.Destination{Block: rest})
	}
}

// keepInFrame turns the accesses of variables into loads and stores.
func (r *Rewriter) keepInFrame(frame ssa.Value) {
	f := r.f
	for v := range f.Insts {
		in, op := &f.Insts[v], ssa.OpLoad
		if in.Op == ssa.OpSetVar {
			op = ssa.OpStore
		} else if in.Op != ssa.OpGetVar {
			continue
		}
		*in = ssa.Inst{
			Op: op, Type: in.Type, Part: f.Vars[in.Imm], Flags: ssa.FlagNoTrap,
			Args: [3]ssa.Value{frame, ssa.NoValue, in.Args[0]}, Imm: ssa.AccessImm(r.offsets[in.Imm], ssa.AnyRegion),
		}
	}
	f.Vars = f.Vars[:0]
}

// askWhenHot counts a visit, and goes on to rest. It leaves the builder in the
// block that makes the request instead, and returns the answer.
func (r *Rewriter) askWhenHot(trigger Trigger, header, rest ssa.Block) ssa.Value {
	b := &r.b
	at := ssa.Address{Base: r.word(trigger.Heat), Flags: ssa.FlagNoTrap}
	heat := b.Binary(ssa.OpAdd, b.Load(ssa.I32, at), b.Const(ssa.I32, 1))
	b.Store(at, heat)
	hot := r.coldBlock()
	b.Branch(b.Compare(ssa.UGt, heat, b.Const(ssa.I32, uint64(trigger.Threshold))), ssa.Destination{Block: hot}, ssa.Destination{Block: rest})
	b.SetBlock(hot)
	b.Store(at, b.Const(ssa.I32, 0))
	return r.request(abi.HotRequest, trigger.Self, r.word(uint64(header)))
}

func (r *Rewriter) coldBlock() ssa.Block {
	b := r.f.NewBlock()
	r.f.Block(b).Cold = true
	return b
}
