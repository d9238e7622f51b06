package opt

import (
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

var (
	ssaWorkLimit = tuning.NewNumber("build-ssa.work-limit", 64,
		"steps per instruction that placing block parameters may take; the variables left then stay in the frame")

	parametersPlaced = tuning.NewMetric("parameters_placed", "block parameters made for variables")
	variablesInFrame = tuning.NewMetric("variables_left_in_frame", "variables given a stack slot because the work limit was reached")
)

// smallFunction is the size that the work limit assumes of any smaller function.
const smallFunction = 1 << 15

// BuildSSA removes unreachable blocks, and replaces variables by block
// parameters. A variable that was never set is zero. A pass that breaks SSA form
// repairs it by passing the values concerned through variables and calling this.
//
//	  branch c, then, join            branch c, then, join(0)
//	then:                           then:
//	  set_var n, x            =>      jump join(x)
//	  jump join                     join(p):
//	join:                             return p
//	  return (get_var n)
//
// A variable gets a parameter in each block of the iterated dominance frontier
// of its writes where it may be live, which is wherever two writes can first
// meet (Cytron and others). Each read then takes the nearest write or parameter
// above it in the dominator tree.
//
// The time is linear in the size of the result. That can be quadratic in the
// input, so past build-ssa.work-limit the remaining variables become stack slots.
func BuildSSA(c *Context) {
	f := c.Func
	f.RemoveUnreachable()
	if len(f.Vars) == 0 && f.Debug == nil {
		return
	}
	s := &c.ssaBuilder
	s.f, s.dominators = f, f.Dominators()
	s.budget = int64(ssaWorkLimit.Value(c.Settings)) * int64(max(len(f.Insts), smallFunction))

	s.scan()
	s.findFrontiers()
	s.liveness.solve(s)
	s.placements = s.placements[:0]
	placed := 0
	for ; placed < len(s.shared) && s.budget > 0; placed++ {
		s.placeParams(placed)
	}
	s.addParams()
	c.Record.Add(parametersPlaced, len(s.paramVars))
	if left := s.shared[placed:]; len(left) > 0 {
		s.leaveInFrame(left)
		c.Record.Add(variablesInFrame, len(left))
		if c.Record.Explaining {
			c.Record.Decide("left %d of %d variables in the frame: %s was reached", len(left), len(f.Vars), ssaWorkLimit.Name)
		}
	}
	s.bindPieces()
	s.rename()
	f.Vars = f.Vars[:0]
}

type ssaBuilder struct {
	f          *ssa.Func
	dominators *ssa.Dominators
	budget     int64 // steps left

	vars     []ssaVar
	shared   []ssa.Var // those that some block reads before writing
	blocks   []ssaBlock
	links    []blockLink // link 0 ends every list
	liveness varLiveness
	work     []ssa.Block

	placements []placement
	firstParam ssa.Value // the new parameters are consecutive values
	paramVars  []ssa.Var // and stand for these
	current    scopedTable[ssa.Value]
}

type ssaVar struct {
	reads, writes blockList // a read counts if no write precedes it in its block
	slot          ssa.Value // its address, if it stays in the frame
}

type ssaBlock struct {
	frontier blockList
	header   ssa.Block // the outermost block so far in its frontier that strictly dominates it, or Entry
	reached  int32     // 1 + the last shared variable whose iterated frontier holds it
	params   int32     // how many it is to get
	next     int32     // where the next of them goes in paramVars
}

// placement says that a block needs a parameter for a variable.
type placement struct {
	block    ssa.Block
	variable ssa.Var
}

// blockList is a linked list of blocks, latest first.
type blockList int32

type blockLink struct {
	block ssa.Block
	next  blockList
}

// startsWith reports whether b is the latest block of the list.
func (s *ssaBuilder) startsWith(list blockList, b ssa.Block) bool { return s.links[list].block == b }

func (s *ssaBuilder) push(list *blockList, b ssa.Block) {
	s.links = append(s.links, blockLink{b, *list})
	*list = blockList(len(s.links) - 1)
}

func (s *ssaBuilder) scan() {
	f := s.f
	s.vars = dense.Zeroed(s.vars, len(f.Vars))
	s.shared = s.shared[:0]
	s.links = append(s.links[:0], blockLink{block: ssa.NoBlock})
	for _, b := range s.dominators.Order {
		for _, v := range f.Block(b).Insts {
			in := f.Inst(v)
			if in.Op != ssa.OpGetVar && in.Op != ssa.OpSetVar {
				continue
			}
			switch variable := &s.vars[in.Imm]; {
			case s.startsWith(variable.writes, b):
			case in.Op == ssa.OpSetVar:
				s.push(&variable.writes, b)
			default:
				if variable.reads == 0 {
					s.shared = append(s.shared, ssa.Var(in.Imm))
				}
				s.push(&variable.reads, b)
			}
		}
	}
}

// findFrontiers runs up the dominator tree from each predecessor of each join
// (Cooper, Harvey and Kennedy). In a nest of loops that would give each block
// every header around it. So inner joins go first, and a runner that meets a
// block with a loop header in its frontier skips to that header: the blocks
// between reach the join through it, and only the iterated frontier matters.
func (s *ssaBuilder) findFrontiers() {
	f, dominators := s.f, s.dominators
	s.blocks = dense.Zeroed(s.blocks, len(f.Blocks))
	for _, join := range slices.Backward(dominators.Order) {
		preds := f.Block(join).Preds
		if len(preds) < 2 || s.budget <= 0 {
			continue
		}
		for _, e := range preds {
			from := f.Edge(e).From
			s.runUp(from, join, dominators.Dominates(join, from))
		}
	}
}

func (s *ssaBuilder) runUp(runner, join ssa.Block, backEdge bool) {
	for end := s.dominators.Idom(join); runner != end; s.budget-- {
		block := &s.blocks[runner]
		if s.startsWith(block.frontier, join) {
			return
		}
		next := block.header
		if next == ssa.Entry {
			next = s.dominators.Idom(runner)
		}
		s.push(&block.frontier, join)
		if backEdge && runner != join {
			block.header = join
		}
		runner = next
	}
}

// placeParams finds the blocks that need a parameter for the nth shared variable.
func (s *ssaBuilder) placeParams(n int) {
	variable := s.shared[n]
	for list := s.vars[variable].writes; list != 0; list = s.links[list].next {
		s.work = append(s.work, s.links[list].block)
	}
	for len(s.work) > 0 {
		for list := s.blocks[dense.Pop(&s.work)].frontier; list != 0; list = s.links[list].next {
			s.budget--
			join := s.links[list].block
			if s.blocks[join].reached == int32(n+1) {
				continue
			}
			s.blocks[join].reached = int32(n + 1)
			s.work = append(s.work, join) // even if dead there: it may stand for joins that were skipped
			if s.liveness.mayBeLive(n, join) {
				s.placements = append(s.placements, placement{join, variable})
				s.blocks[join].params++
				s.budget -= int64(len(s.f.Block(join).Preds))
			}
		}
	}
}

// addParams makes the parameters block by block, so that later passes find them side by side.
func (s *ssaBuilder) addParams() {
	f := s.f
	total := int32(0)
	for b := range s.blocks {
		s.blocks[b].next = total
		total += s.blocks[b].params
	}
	s.paramVars = dense.Sized(s.paramVars, len(s.placements))
	for _, place := range s.placements {
		block := &s.blocks[place.block]
		s.paramVars[block.next] = place.variable
		block.next++
	}
	s.firstParam = ssa.Value(len(f.Insts))
	f.Reserve(int(total))
	for b := range ssa.Block(len(s.blocks)) {
		end, count := s.blocks[b].next, s.blocks[b].params
		f.GrowList(&f.Block(b).Params, int(count))
		for _, variable := range s.paramVars[end-count : end] {
			f.AddParam(b, f.Vars[variable])
		}
	}
}

// leaveInFrame gives each variable a slot, which the function zeroes on entry.
func (s *ssaBuilder) leaveInFrame(variables []ssa.Var) {
	f := s.f
	entry := f.Block(ssa.Entry)
	entry.Insts = slices.Insert(entry.Insts, 0, make([]ssa.Value, len(variables))...)
	for i, variable := range variables {
		t := f.Vars[variable]
		slot := f.NewSlot(ssa.SlotData{Size: int32(t.Size()), Align: int32(min(t.Size(), 16)), Demoted: true})
		s.vars[variable].slot = f.Floating(ssa.OpSlotAddr, f.Pointer, uint64(slot))
		zero := ssa.Inst{Op: ssa.OpSetVar, Args: [3]ssa.Value{f.Const(t, 0)}, Imm: uint64(variable)}
		entry.Insts[i] = f.NewValue(zero, ssa.Entry, 0)
	}
}

func (s *ssaBuilder) rename() {
	f := s.f
	s.current.reset(len(f.Vars))
	for _, b := range s.dominators.TreeOrder {
		s.current.enter(s.dominators.Depth(b))
		block := f.Block(b)
		for _, param := range block.Params {
			if param >= s.firstParam {
				s.current.set(int(s.paramVars[param-s.firstParam]), param)
			}
		}
		kept := block.Insts[:0]
		for _, v := range block.Insts {
			if s.renameInst(v) {
				kept = append(kept, v)
			}
		}
		block.Insts = kept
		for _, e := range block.Succs {
			edge := f.Edge(e)
			resolveAll(f, edge.Args)
			added := f.Block(edge.To).Params[len(edge.Args):]
			f.GrowList(&edge.Args, len(added))
			for _, param := range added {
				edge.Args = append(edge.Args, s.valueOf(s.paramVars[param-s.firstParam]))
			}
		}
	}
}

// renameInst reports whether v stays in its block.
func (s *ssaBuilder) renameInst(v ssa.Value) bool {
	f := s.f
	resolveAll(f, f.Args(v))
	in := f.Inst(v)
	if in.Op != ssa.OpGetVar && in.Op != ssa.OpSetVar {
		return true
	}
	variable := ssa.Var(in.Imm)
	if slot := s.vars[variable].slot; slot != ssa.NoValue {
		op := ssa.OpStore
		if in.Op == ssa.OpGetVar {
			op = ssa.OpLoad
		}
		*in = ssa.Inst{Op: op, Type: in.Type, Part: f.Vars[variable], Flags: ssa.FlagNoTrap, Args: [3]ssa.Value{slot, ssa.NoValue, in.Args[0]}}
		return true
	}
	if in.Op == ssa.OpGetVar {
		f.Replace(v, s.valueOf(variable))
	} else {
		s.current.set(int(variable), in.Args[0])
	}
	return false
}

func (s *ssaBuilder) valueOf(variable ssa.Var) ssa.Value {
	if v := s.current.entries[variable]; v != ssa.NoValue {
		return v
	}
	return s.f.Const(s.f.Vars[variable], 0)
}
