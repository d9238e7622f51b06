package opt

import (
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// regionCopier duplicates parts of a function. A pass copies any number of
// regions, which are the same or share no block, leads some edges to the copies, and calls finish.
type regionCopier struct {
	f       *ssa.Func
	regions []int32     // by Block: which copy or original it is part of, or 0
	count   int32       // of the regions
	blocks  []ssa.Block // by original Block: its copy
	twins   []ssa.Value // by original Value: its latest copy
	copies  []copiedValue
	shared  []sharedValue
	varOf   []int32 // by original Value: 1 + its place in shared
	list    []ssa.Value
}

type copiedValue struct{ original, twin ssa.Value }

// sharedValue is a copied value that is used outside its region, and so passes through a variable.
type sharedValue struct {
	original ssa.Value
	variable ssa.Var
	read     ssa.Value // the latest
}

// canCopy reports whether an instruction may be in a region.
func canCopy(f *ssa.Func, v ssa.Value) bool {
	return f.Inst(v).Op != ssa.OpIntrinsic && !f.IsFrameBound(v)
}

// start comes after the last original block and value has been made.
func (r *regionCopier) start(f *ssa.Func) {
	f.SettleDebug()
	r.f, r.count, r.shared, r.copies = f, 0, r.shared[:0], r.copies[:0]
	r.regions, r.blocks = dense.Zeroed(r.regions, len(f.Blocks)), dense.Sized(r.blocks, len(f.Blocks))
	r.twins, r.varOf = dense.Zeroed(r.twins, len(f.Insts)), dense.Zeroed(r.varOf, len(f.Insts))
}

// copy duplicates a region that is entered only at its first block, and whose
// blocks follow their dominators. It returns the copy of that first block, which
// nothing leads to yet. Its branches keep their odds.
func (r *regionCopier) copy(region []ssa.Block) ssa.Block {
	r.count += 2
	first := len(r.copies)
	for _, b := range region {
		r.copyBlock(b, r.f.Block(b).Insts)
	}
	for _, copied := range r.copies[first:] {
		r.f.NoteCopy(copied.original, copied.twin)
	}
	for _, b := range region {
		for _, e := range r.f.Block(b).Succs {
			r.f.Edge(r.copyEdge(e)).Odds = r.f.Edge(e).Odds
		}
	}
	return r.blocks[region[0]]
}

// copyAlong duplicates the block that e leaves, as one that always takes that edge.
func (r *regionCopier) copyAlong(e ssa.Edge) ssa.Block {
	f, b := r.f, r.f.Edge(e).From
	r.count += 2
	r.copyBlock(b, f.Block(b).Insts[:len(f.Block(b).Insts)-1])
	appendInst(f, r.blocks[b], ssa.Inst{Op: ssa.OpJump}, f.Pos[f.Terminator(b)])
	r.copyEdge(e)
	return r.blocks[b]
}

func (r *regionCopier) copyEdge(e ssa.Edge) ssa.Edge {
	from, to := r.f.Edge(e).From, r.f.Edge(e).To
	if r.regionOf(to) == r.regions[from] {
		to = r.blocks[to]
	}
	return r.f.AddEdge(r.blocks[from], to, r.translate(r.f.Edge(e).Args, from))
}

// adopt lets a new block, which dominates a region, take values out of it.
func (r *regionCopier) adopt(b, member ssa.Block) { r.setRegion(b, r.regionOf(member)) }

func (r *regionCopier) setRegion(b ssa.Block, region int32) {
	r.regions = append(r.regions, make([]int32, len(r.f.Blocks)-len(r.regions))...)
	r.regions[b] = region
}

func (r *regionCopier) regionOf(b ssa.Block) int32 {
	if b == ssa.NoBlock || int(b) >= len(r.regions) {
		return 0
	}
	return r.regions[b]
}

func (r *regionCopier) copyBlock(b ssa.Block, insts []ssa.Value) {
	f, copied := r.f, r.f.NewBlock()
	r.blocks[b], r.regions[b], f.Block(copied).Cold = copied, r.count-1, f.Block(b).Cold
	r.setRegion(copied, r.count)
	for _, param := range f.Block(b).Params {
		r.pair(param, f.AddParam(copied, f.Type(param)))
	}
	for _, v := range insts {
		in := *f.Inst(v)
		setOperands(f, &in, r.translate(f.Args(v), b))
		if in.Op == ssa.OpSwitch {
			in.Imm = f.CasesImm(f.Cases(v))
		}
		r.pair(v, appendInst(f, copied, in, f.Pos[v]))
	}
}

func (r *regionCopier) pair(original, twin ssa.Value) {
	r.twins[original], r.copies = twin, append(r.copies, copiedValue{original, twin})
}

// translate returns what the copy of b uses for some values. They last until the next call.
func (r *regionCopier) translate(values []ssa.Value, b ssa.Block) []ssa.Value {
	r.list = append(r.list[:0], values...)
	for i, v := range values {
		if r.regionOf(r.f.Home[v]) == r.regions[b] {
			r.list[i] = r.twins[v]
		}
	}
	return r.list
}

// finish repairs SSA form, and leaves the new code for [TidyUp].
func (r *regionCopier) finish(c *Context) {
	f := r.f
	f.RemoveUnreachable()
	for _, b := range f.Dominators().Order {
		r.readShared(b)
	}
	for _, shared := range r.shared {
		r.write(shared.original, shared.variable)
		f.AddVersions(shared.original, shared.variable)
	}
	for _, copied := range r.copies {
		if place := r.varOf[copied.original]; place != 0 {
			r.write(copied.twin, r.shared[place-1].variable)
		} else {
			f.Distrust(copied.original, ssa.AllBits) // nothing keeps track of which ran
		}
	}
	BuildSSA(c)
	c.unfolded = true
}

func (r *regionCopier) write(v ssa.Value, variable ssa.Var) {
	if f, home := r.f, r.f.Home[v]; len(f.Block(home).Insts) > 0 {
		appendBeforeEnd(f, home, f.NewValue(ssa.Inst{Op: ssa.OpSetVar, Args: [3]ssa.Value{v}, Imm: uint64(variable)}, home, 0))
	}
}

// readShared makes b begin by reading from variables what it uses of other regions.
func (r *regionCopier) readShared(b ssa.Block) {
	f := r.f
	r.list = r.list[:0]
	for _, v := range f.Block(b).Insts {
		for i, arg := range f.Args(v) {
			if r.isForeign(arg, b) {
				read := r.read(arg, b) // which may move the operands
				f.Args(v)[i] = read
			}
		}
	}
	for _, e := range f.Block(b).Succs {
		for i, arg := range f.Edge(e).Args {
			if r.isForeign(arg, b) {
				f.Edge(e).Args[i] = r.read(arg, b)
			}
		}
	}
	f.Block(b).Insts = slices.Insert(f.Block(b).Insts, 0, r.list...)
}

func (r *regionCopier) isForeign(v ssa.Value, b ssa.Block) bool {
	return int(v) < len(r.twins) && r.twins[v] != ssa.NoValue && r.regionOf(r.f.Home[v]) != r.regionOf(b)
}

func (r *regionCopier) read(v ssa.Value, b ssa.Block) ssa.Value {
	f := r.f
	if r.varOf[v] == 0 {
		r.shared = append(r.shared, sharedValue{original: v, variable: f.NewVar(f.Type(v))})
		r.varOf[v] = int32(len(r.shared))
	}
	shared := &r.shared[r.varOf[v]-1]
	if f.Home[shared.read] != b {
		shared.read = f.NewValue(ssa.Inst{Op: ssa.OpGetVar, Type: f.Type(v), Imm: uint64(shared.variable)}, b, 0)
		r.list = append(r.list, shared.read)
	}
	return shared.read
}
