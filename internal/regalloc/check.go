package regalloc

import (
	"fmt"
	"maps"
	"slices"

	"github.com/honejit/hone/internal/codegen/mach"
	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// Check proves that an allocated function computes what it did over virtual
// registers. It shares no code with the allocator.
//
// It is Rideau and Leroy's validator. Walking backward, it keeps the needs of
// the code ahead, each of the form "v is in this place". A use adds a need, a
// move or a copy on an edge rewrites needs, and a definition must meet all
// needs for its value and leave no other need in the place it writes. No need
// may reach the entry.
func Check(f *mach.Func) error {
	c := checker{f: f, atStart: make([]map[need]bool, len(f.Blocks))}
	if err := c.checkSpillArea(); err != nil {
		return err
	}
	stale := dense.Filled(nil, len(f.Blocks), true)
	for slices.Contains(stale, true) {
		for b := len(f.Blocks) - 1; b >= 0; b-- {
			if !stale[b] {
				continue
			}
			stale[b] = false
			needs, err := c.block(&f.Blocks[b])
			if err != nil {
				return fmt.Errorf("block %d: %w", b, err)
			}
			if len(needs) > len(c.atStart[b]) { // needs only grow
				c.atStart[b] = needs
				for _, e := range mach.Of(f.Preds, f.Blocks[b].Preds) {
					stale[f.Edges[e].From] = true
				}
			}
		}
	}
	for n := range c.atStart[0] {
		return fmt.Errorf("nothing puts v%d in %v", n.vreg, n.loc)
	}
	return nil
}

type need struct {
	vreg mach.VReg
	loc  mach.Loc
}

type checker struct {
	f       *mach.Func
	atStart []map[need]bool

	// The needs at the current point, by place and counted by value.
	in    map[mach.Loc][]mach.VReg
	count map[mach.VReg]int
}

func (c *checker) start() {
	c.in, c.count = map[mach.Loc][]mach.VReg{}, map[mach.VReg]int{}
}

func (c *checker) need(v mach.VReg, loc mach.Loc) {
	if loc != c.f.VRegs[v].Home && !slices.Contains(c.in[loc], v) {
		c.in[loc] = append(c.in[loc], v)
		c.count[v]++
	}
}

// take removes and returns the needs in a place.
func (c *checker) take(loc mach.Loc) []mach.VReg {
	values := c.in[loc]
	delete(c.in, loc)
	for _, v := range values {
		c.count[v]--
	}
	return values
}

func (c *checker) needs() map[need]bool {
	all := make(map[need]bool, len(c.in))
	for loc, values := range c.in {
		for _, v := range values {
			all[need{v, loc}] = true
		}
	}
	return all
}

func (c *checker) block(block *mach.Block) (map[need]bool, error) {
	atEnd := map[need]bool{}
	for _, edge := range mach.Of(c.f.Edges, block.Succs) {
		if err := c.edge(&edge); err != nil {
			return nil, fmt.Errorf("edge to block %d: %w", edge.To, err)
		}
		maps.Copy(atEnd, c.needs())
	}
	c.start()
	for n := range atEnd {
		c.need(n.vreg, n.loc)
	}
	moves := mach.Of(c.f.Moves, block.Moves)
	for i := block.Insts.End - 1; i >= block.Insts.Start; i-- {
		err := c.inst(&c.f.Insts[i])
		for err == nil && len(moves) > 0 && moves[len(moves)-1].Before == i {
			err = c.move(dense.Pop(&moves))
		}
		if err != nil {
			return nil, fmt.Errorf("instruction %d: %w", i, err)
		}
	}
	if len(moves) > 0 {
		return nil, fmt.Errorf("%d moves are out of order", len(moves))
	}
	return c.needs(), nil
}

func (c *checker) edge(edge *mach.Edge) error {
	argOf := map[mach.VReg]mach.VReg{}
	for _, passed := range mach.Of(c.f.Copies, edge.Copies) {
		argOf[passed.Param] = passed.Arg
	}
	c.start()
	for n := range c.atStart[edge.To] {
		if arg, isParam := argOf[n.vreg]; isParam {
			n.vreg = arg
		}
		c.need(n.vreg, n.loc)
	}
	for _, m := range slices.Backward(mach.Of(c.f.Moves, edge.Moves)) {
		if err := c.move(m); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) move(m mach.Move) error {
	if err := c.checkWritable(m.To); err != nil {
		return err
	}
	moved := c.take(m.To)
	if m.Swap {
		for _, v := range c.take(m.From) {
			c.need(v, m.To)
		}
	}
	for _, v := range moved {
		t := c.f.VRegs[v].Type
		if mach.ClassOf(t) != mach.ClassOf(m.Type) || (!m.Swap || t == ssa.V256) && t.Size() > m.Type.Size() {
			return fmt.Errorf("v%d, a %v, is moved as a %v", v, t, m.Type)
		}
		c.need(v, m.From)
	}
	return nil
}

func (c *checker) inst(in *mach.Inst) error {
	operands := c.f.OperandsOf(in)
	for i, o := range operands {
		if err := c.checkPlace(operands, i); err != nil {
			return fmt.Errorf("operand %d: %w", i, err)
		}
		if !o.Mode.IsDef() {
			continue
		}
		if err := c.destroy(o.Loc, o.VReg); err != nil {
			return err
		}
		if c.count[o.VReg] > 0 {
			return fmt.Errorf("v%d is defined in %v but needed elsewhere", o.VReg, o.Loc)
		}
	}
	var destroyed mach.RegSet
	if in.Traits&mach.Calls != 0 {
		destroyed = ^c.f.Registers.CalleeSaved &^ mach.SetOf(c.f.Registers.Pinned...)
		for r := range c.f.Registers.HalfSaved.All {
			if slices.ContainsFunc(c.in[r.Loc()], func(v mach.VReg) bool { return c.f.VRegs[v].Type.IsVector() }) {
				destroyed |= r.Set()
			}
		}
	}
	for _, o := range operands {
		if o.Mode == mach.Scratch {
			destroyed |= o.Loc.Reg().Set()
		}
	}
	for r := range destroyed.All {
		if err := c.destroy(r.Loc(), mach.NoVReg); err != nil {
			return err
		}
	}
	for _, o := range operands {
		if o.Mode <= mach.UseTied {
			c.need(o.VReg, o.Loc)
		}
	}
	return nil
}

// destroy overwrites a place with v.
func (c *checker) destroy(loc mach.Loc, v mach.VReg) error {
	for _, needed := range c.take(loc) {
		if needed != v {
			return fmt.Errorf("v%d is destroyed in %v", needed, loc)
		}
	}
	return nil
}

// checkPlace checks that operand i is where its mode demands.
func (c *checker) checkPlace(operands []mach.Operand, i int) error {
	o := operands[i]
	switch {
	case o.Mode == mach.Scratch:
	case o.Loc.IsReg() && o.Loc.Reg().Class() != mach.ClassOf(c.f.VRegs[o.VReg].Type):
		return fmt.Errorf("%v is of the wrong class", o.Loc)
	case o.Mode == mach.UseTied && (i != 1 || o.Loc != operands[0].Loc || operands[0].Mode != mach.DefEarly):
		return fmt.Errorf("%v is not tied to operand 0", o.Loc)
	case o.Loc == mach.NoLoc, !o.Loc.IsReg() && (o.Mode == mach.Use || o.Mode == mach.Def || o.Mode == mach.DefEarly):
		return fmt.Errorf("%v is not a register", o.Loc)
	}
	if o.Mode == mach.Def || o.Mode == mach.DefEarly {
		if err := c.checkWritable(o.Loc); err != nil {
			return err
		}
	}
	for j, other := range operands {
		early := o.Mode == mach.DefEarly && other.Mode != mach.UseTied || o.Mode == mach.Scratch && other.Mode <= mach.UseAny
		if i != j && other.Loc == o.Loc && (early || o.Mode.IsDef() && other.Mode.IsDef()) {
			return fmt.Errorf("%v is shared with operand %d", o.Loc, j)
		}
	}
	return nil
}

// checkWritable checks that a callee-saved register is known to be in use, and that no other reserved one is written.
func (c *checker) checkWritable(loc mach.Loc) error {
	if !loc.IsReg() {
		return nil
	}
	r, registers := loc.Reg(), c.f.Registers
	if !slices.Contains(registers.Order[r.Class()], r) || registers.CalleeSaved.Has(r) && !c.f.Used.Has(r) {
		return fmt.Errorf("%v must not be written", loc)
	}
	return nil
}

// checkSpillArea checks that places in the spill area are equal or apart, which the rest takes for granted.
func (c *checker) checkSpillArea() error {
	owner := dense.Filled(nil, c.f.SpillSize/8, -1)
	for _, m := range c.f.Moves {
		if m.To.Kind() != mach.InSpill {
			continue
		}
		start := m.To.Index()
		for at := start; at < start+mach.SpillSize(m.Type); at += 8 {
			if start%8 != 0 || at >= c.f.SpillSize || owner[at/8] >= 0 && owner[at/8] != start {
				return fmt.Errorf("%v overlaps another place, or the end of the area", m.To)
			}
			owner[at/8] = start
		}
	}
	return nil
}
