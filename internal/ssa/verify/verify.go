// Package verify checks that a function keeps the rules of the IR, which every
// pass may assume of its input and must restore before it ends.
package verify

import (
	"fmt"
	"math"
	"runtime"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/ssa/irtext"
)

// Func returns the first broken rule of f, in time linear in its size. The error
// names the function, block and instruction as [irtext.Print] shows them.
//
// Unreachable blocks keep every rule but dominance. Whether a call's signature
// is its callee's cannot be seen from one function, and is not checked.
func Func(f *ssa.Func) (err error) {
	c := &checker{f: f, block: ssa.NoBlock}
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case violation:
			err = c.describe(reason)
		case runtime.Error: // package ssa keeps some tables to itself, so their bounds show only here
			err = c.describe(violation{"malformed: %v", []any{reason}})
		default:
			panic(reason)
		}
	}()
	c.declarations()
	c.eachBlock(c.layout)
	c.edgeLists()
	c.dominators = f.Dominators()
	c.eachBlock(c.contents)
	return nil
}

type checker struct {
	f          *ssa.Func
	dominators *ssa.Dominators
	place      []int32 // by Value: 1 for a parameter, from 2 up for an instruction, 0 if in no block

	block ssa.Block // being checked
	inst  ssa.Value

	resultOf                 []ssa.Value // by result number: the last call whose result was seen
	usesPinned, writesPinned uint8       // sets of registers
}

// violation unwinds the checker. Values and blocks among its arguments are shown by name.
type violation struct {
	format string
	args   []any
}

func fail(format string, args ...any) { panic(violation{format, args}) }

func (c *checker) describe(v violation) error {
	names := irtext.NewNames(c.f)
	for i, arg := range v.args {
		switch arg := arg.(type) {
		case ssa.Value:
			v.args[i] = names.Value(arg)
		case ssa.Block:
			v.args[i] = names.Block(arg)
		}
	}
	place := "func " + c.f.Name
	if c.block != ssa.NoBlock {
		place += ", " + names.Block(c.block)
	}
	if c.inst != ssa.NoValue {
		place += ", `" + names.Inst(c.inst) + "`"
	}
	return fmt.Errorf("%s: %s", place, fmt.Sprintf(v.format, v.args...))
}

func (c *checker) eachBlock(check func(*ssa.BlockData)) {
	for b := range ssa.Block(len(c.f.Blocks)) {
		c.block, c.inst = b, ssa.NoValue
		check(c.f.Block(b))
	}
	c.block, c.inst = ssa.NoBlock, ssa.NoValue
}

func (c *checker) declarations() {
	f := c.f
	switch {
	case f.Signature == nil || len(f.Blocks) == 0:
		fail("has no signature or no entry block")
	case f.Pointer != ssa.I32 && f.Pointer != ssa.I64:
		fail("the pointer type is %v, not i32 or i64", f.Pointer)
	case len(f.Pos) != len(f.Insts) || len(f.Home) != len(f.Insts):
		fail("Insts, Pos and Home differ in length")
	}
	usable(f.Signature.Params...)
	usable(f.Signature.Results...)
	usable(f.Vars...)
	c.passing(f.Signature)
	for i, slot := range f.Slots {
		if slot.Size < 0 || slot.Align <= 0 || slot.Align&(slot.Align-1) != 0 {
			fail("slot s%d has size %d and alignment %d", i, slot.Size, slot.Align)
		}
	}
	c.place = make([]int32, len(f.Insts))
}

func usable(types ...ssa.Type) {
	for _, t := range types {
		if t == ssa.Void || t >= ssa.NumTypes {
			fail("no value may have type %v", t)
		}
	}
}

// layout checks what a block lists, and notes where each value stands.
func (c *checker) layout(block *ssa.BlockData) {
	if len(block.Insts) == 0 {
		if c.block == ssa.Entry || len(block.Preds) > 0 || len(block.Succs) > 0 {
			fail("the block is empty, but in use")
		}
		return
	}
	weight(block.Weight)
	for _, v := range block.Params {
		if c.claim(v, 1).Op != ssa.OpParam {
			fail("stands among the parameters")
		}
		usable(c.f.Type(v))
	}
	for i, v := range block.Insts {
		switch op, isLast := c.claim(v, int32(i)+2).Op, i == len(block.Insts)-1; {
		case op < ssa.OpResult || op >= ssa.NumOps || op.Is(ssa.Floating):
			fail("may not stand among the instructions of a block")
		case isLast && !op.Is(ssa.Terminator):
			fail("the block does not end in a terminator")
		case !isLast && op.Is(ssa.Terminator):
			fail("a terminator stands before the end of the block")
		}
	}
	if c.inst = ssa.NoValue; c.block == ssa.Entry {
		if len(block.Preds) > 0 {
			fail("the entry block has a predecessor")
		}
		c.matchTypes("parameters", block.Params, c.f.Signature.Params)
	}
}

func (c *checker) claim(v ssa.Value, place int32) *ssa.Inst {
	c.inst = ssa.NoValue
	c.exists(v)
	if c.inst = v; c.place[v] != 0 {
		fail("is listed twice")
	}
	if c.place[v] = place; c.f.Home[v] != c.block && !c.f.Inst(v).Op.Is(ssa.Floating) {
		fail("its home is %v", c.f.Home[v])
	}
	return c.f.Inst(v)
}

func (c *checker) exists(v ssa.Value) {
	if v <= ssa.NoValue || int(v) >= len(c.f.Insts) {
		fail("value %v does not exist", v)
	}
}

func weight(w float32) {
	if !(0 <= w && w <= math.MaxFloat32) {
		fail("weight %v is negative or not finite", w)
	}
}

// edgeLists checks that each edge is listed once at both of its ends, or not at all.
func (c *checker) edgeLists() {
	const none, leaves, arrives = 0, 1, 2
	f := c.f
	state := make([]uint8, len(f.Edges))
	advance := func(e ssa.Edge, from uint8) bool {
		if e < 0 || int(e) >= len(state) || state[e] != from {
			return false
		}
		state[e]++
		return true
	}
	c.eachBlock(func(block *ssa.BlockData) {
		for i, e := range block.Succs {
			if !advance(e, none) || f.Edges[e].From != c.block {
				fail("successor edge %d is listed twice, or does not start here", i)
			}
		}
	})
	c.eachBlock(func(block *ssa.BlockData) {
		for i, e := range block.Preds {
			if !advance(e, leaves) || f.Edges[e].To != c.block {
				fail("predecessor edge %d is listed twice, does not end here, or is no block's successor", i)
			}
		}
	})
	c.eachBlock(func(block *ssa.BlockData) {
		for i, e := range block.Succs {
			if state[e] != arrives {
				fail("successor edge %d is not among the predecessors of %v", i, f.Edges[e].To)
			}
		}
	})
}

func (c *checker) contents(block *ssa.BlockData) {
	call := ssa.NoValue // whose results may stand here
	for _, v := range block.Insts {
		c.inst = v
		in := c.f.Inst(v)
		for i, arg := range c.f.Args(v) {
			if isIndex := i == 1 && in.Op.Info().Imm == ssa.ImmAccess; !isIndex || arg != ssa.NoValue {
				c.use(arg, in.Op == ssa.OpResult)
			}
		}
		c.fields(in)
		if in.Op == ssa.OpResult {
			c.result(in, call)
		} else {
			c.types(in)
			call = v
		}
		if in.Op == ssa.OpWritePinned {
			c.writesPinned |= 1 << in.Imm
		}
		if in.Op.Is(ssa.Terminator) {
			c.successors(in.Op, block.Succs)
		}
		if c.usesPinned&c.writesPinned != 0 {
			fail("a function that has write_pinned must use read_pinned, not pinned")
		}
	}
}

// use checks that the current instruction may read v.
func (c *checker) use(v ssa.Value, mayBeVoid bool) {
	c.exists(v)
	in, home := c.f.Inst(v), c.f.Home[v]
	switch {
	case in.Op == ssa.OpAlias:
		fail("operand %v is an unresolved alias", v)
	case in.Type == ssa.Void && !mayBeVoid:
		fail("operand %v has no value", v)
	case in.Op.Is(ssa.Floating):
		c.floating(v)
	case !c.dominators.Reachable(c.block):
	case c.place[v] == 0:
		fail("operand %v is in no block", v)
	case home == c.block && c.place[v] >= c.place[c.inst], !c.dominators.Dominates(home, c.block):
		fail("operand %v of %v does not dominate its use", v, home)
	}
}

func (c *checker) floating(v ssa.Value) {
	f, in := c.f, c.f.Inst(v)
	usable(in.Type)
	ok := in.Type == f.Pointer
	switch in.Op {
	case ssa.OpConst:
		ok = in.Type.IsVector() && in.Imm < uint64(len(f.Vectors)) || !in.Type.IsVector() && in.Imm <= in.Type.Mask()
	case ssa.OpPinned:
		ok, c.usesPinned = ok && in.Imm < numPinned, c.usesPinned|1<<in.Imm
	case ssa.OpSlotAddr:
		ok = ok && in.Imm < uint64(len(f.Slots))
	case ssa.OpSymbolAddr:
		ok = ok && in.Imm <= math.MaxUint32
	}
	if !ok || f.Home[v] != ssa.NoBlock || *in != (ssa.Inst{Op: in.Op, Type: in.Type, Imm: in.Imm}) {
		fail("floating operand %v has a wrong type, immediate or home", v)
	}
}

func (c *checker) result(in *ssa.Inst, call ssa.Value) {
	if in.Args[0] != call {
		fail("does not directly follow its call")
	}
	types := []ssa.Type{c.f.Pointer}
	if op := c.f.Inst(call).Op; op.Info().Imm == ssa.ImmCall {
		types = c.f.CallSignature(call).Results
	} else if op != ssa.OpCallHost {
		fail("its operand is not a call")
	}
	if in.Imm >= uint64(len(types)) {
		fail("the call has %d results", len(types))
	}
	c.resultType(types[in.Imm])
	for len(c.resultOf) < len(types) {
		c.resultOf = append(c.resultOf, ssa.NoValue)
	}
	if c.resultOf[in.Imm] == call {
		fail("result %d is read twice", in.Imm)
	}
	c.resultOf[in.Imm] = call
}

func (c *checker) successors(op ssa.Op, succs []ssa.Edge) {
	want := 0
	switch op {
	case ssa.OpJump:
		want = 1
	case ssa.OpBranch:
		want = 2
	case ssa.OpSwitch:
		want = max(1, len(succs))
		for i, successor := range c.f.Cases(c.inst) {
			if uint64(successor) >= uint64(len(succs)) {
				fail("case %d names successor %d, but there are %d", i, successor, len(succs))
			}
		}
	}
	if len(succs) != want {
		fail("has %d successors, not %d", len(succs), want)
	}
	for _, e := range succs {
		edge := c.f.Edge(e)
		weight(edge.Weight)
		params := c.f.Block(edge.To).Params
		if len(edge.Args) != len(params) {
			fail("passes %d arguments to %v, which takes %d", len(edge.Args), edge.To, len(params))
		}
		for i, arg := range edge.Args {
			c.use(arg, false)
			c.operandType(arg, c.f.Type(params[i]))
		}
	}
}
