package opt

import (
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// grafter copies callees into a function.
type grafter struct {
	rewriter
	bodies []*Body     // by call: what is to replace it
	old    []ssa.Value // the instructions of the block being rewritten

	// The rest is about the call at hand.
	callee   *ssa.Func
	site     ssa.CallSite // the callee's own sites follow it
	values   []ssa.Value  // by the callee's Value
	blocks   []ssa.Block  // by the callee's Block
	operands []ssa.Value
}

// graftAll inlines the calls of some sites.
func (g *grafter) graftAll(sites []callSite) {
	f := g.f
	g.bodies = dense.Zeroed(g.bodies, len(f.Insts))
	for _, site := range sites {
		g.bodies[site.call] = site.body
	}
	for _, site := range sites {
		if g.bodies[site.call] != nil {
			g.rewriteBlock(f.Home[site.call])
		}
	}
	f.RemoveUnreachable() // a callee may never return
	resolveFunc(f)
}

// rewriteBlock inlines all the chosen calls of b. What follows each of them goes to a new block.
func (g *grafter) rewriteBlock(b ssa.Block) {
	f := g.f
	g.old = append(g.old[:0], g.begin(b)...)
	inlined := ssa.NoValue
	for _, v := range g.old {
		switch in := f.Inst(v); {
		case g.bodies[v] != nil:
			g.graft(v, g.bodies[v])
			inlined, g.bodies[v] = v, nil
		case in.Op == ssa.OpResult && in.Args[0] == inlined:
			f.Replace(v, f.Block(g.block).Params[in.Imm])
		default:
			f.Home[v] = g.block
			g.keep(v)
		}
	}
	g.end()
}

// graft ends the current block with a jump to a copy of the body, and begins the block that the copy returns to.
func (g *grafter) graft(call ssa.Value, body *Body) {
	f, callee := g.f, body.Func
	g.callee, g.pos = callee, f.Pos[call]
	g.values, g.blocks = dense.Zeroed(g.values, len(callee.Insts)), dense.Sized(g.blocks, len(callee.Blocks))
	g.addSites(call)
	for i, param := range callee.Block(ssa.Entry).Params {
		g.values[param] = g.pass(f.Args(call)[i], callee.Signature.PassingOf(i))
	}
	g.insert(ssa.Inst{Op: ssa.OpJump})
	g.end()

	before, after := g.block, f.NewBlock()
	f.Block(after).Cold = f.Block(before).Cold
	for _, t := range callee.Signature.Results {
		f.AddParam(after, t)
	}
	for _, b := range body.order {
		g.addBlock(b)
	}
	f.MoveSuccs(before, after)
	f.AddEdge(before, g.blocks[ssa.Entry], nil)
	for _, b := range body.order {
		g.fillBlock(b, after)
	}
	g.graftDebug(call, body)
	g.begin(after)
}

// addSites adds the call to the table of those that were inlined, and then those that were inlined in the callee.
func (g *grafter) addSites(call ssa.Value) {
	f := g.f
	g.site = f.NewCallSite(ssa.InlinedCall{Callee: f.Inst(call).Symbol(), At: f.OriginOf(f.Pos[call])})
	for _, inner := range g.callee.InlinedCalls {
		inner.At.Site += g.site
		f.NewCallSite(inner)
	}
}

// pass returns what a parameter is, given its argument.
func (g *grafter) pass(arg ssa.Value, passing ssa.Passing) ssa.Value {
	if passing.Kind != ssa.PassBytes {
		return arg
	}
	own := g.newSlot(ssa.SlotData{Size: max(passing.Size, 1), Align: passing.Align})
	g.copyBytes(own, arg, passing.Size)
	return own
}

func (g *grafter) newSlot(slot ssa.SlotData) (address ssa.Value) {
	return g.f.Floating(ssa.OpSlotAddr, g.f.Pointer, uint64(g.f.NewSlot(slot)))
}

func (g *grafter) addBlock(b ssa.Block) {
	original, copied := g.callee.Block(b), g.f.NewBlock()
	g.blocks[b], g.f.Block(copied).Cold = copied, original.Cold
	if b != ssa.Entry {
		for _, param := range original.Params {
			g.values[param] = g.f.AddParam(copied, g.callee.Type(param))
		}
	}
}

// fillBlock copies the instructions and edges of a block whose dominators have been filled.
func (g *grafter) fillBlock(b, after ssa.Block) {
	f, callee := g.f, g.callee
	g.begin(g.blocks[b])
	for _, v := range callee.Block(b).Insts {
		origin := callee.OriginOf(callee.Pos[v])
		origin.Site += g.site
		g.pos = f.InlinedPos(origin)
		if callee.Inst(v).Op == ssa.OpReturn {
			g.insert(ssa.Inst{Op: ssa.OpJump})
			f.AddEdge(g.block, after, g.translateAll(callee.Args(v)))
		} else {
			g.values[v] = g.insert(g.copyOf(v))
		}
	}
	for _, e := range callee.Block(b).Succs {
		edge := callee.Edge(e)
		f.Edge(f.AddEdge(g.block, g.blocks[edge.To], g.translateAll(edge.Args))).Odds = edge.Odds
	}
	g.end()
}

// copyOf returns an instruction of the callee, in terms of the caller's values and tables.
func (g *grafter) copyOf(v ssa.Value) ssa.Inst {
	f, callee := g.f, g.callee
	in := *callee.Inst(v)
	setOperands(f, &in, g.translateAll(callee.Args(v)))
	switch in.Op.Info().Imm {
	case ssa.ImmCall:
		in.Imm = f.CallImm(in.Symbol(), callee.CallSignature(v))
	case ssa.ImmCases:
		in.Imm = f.CasesImm(callee.Cases(v))
	case ssa.ImmVector:
		in.Imm = f.VectorImm(callee.Vectors[in.Imm])
	case ssa.ImmAccess:
		// Memory was promised not to change only while the callee runs, but what is pinned outlasts the caller.
		if in.Flags&ssa.FlagReadOnly != 0 && f.Inst(in.Args[0]).Op != ssa.OpPinned {
			in.Flags &^= ssa.FlagReadOnly
		}
	}
	return in
}

// translateAll returns the caller's values for some of the callee's. They last until the next call.
func (g *grafter) translateAll(values []ssa.Value) []ssa.Value {
	g.operands = g.operands[:0]
	for _, v := range values {
		if g.values[v] == ssa.NoValue && v != ssa.NoValue {
			g.values[v] = g.translateFloating(g.callee.Inst(v))
		}
		g.operands = append(g.operands, g.values[v])
	}
	return g.operands
}

func (g *grafter) translateFloating(in *ssa.Inst) ssa.Value {
	switch {
	case in.Op == ssa.OpSlotAddr:
		return g.newSlot(g.callee.Slots[in.Imm])
	case in.Type.IsVector():
		return g.f.VectorConst(in.Type, g.callee.Vectors[in.Imm])
	}
	return g.f.Floating(in.Op, in.Type, in.Imm)
}
