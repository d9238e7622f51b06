package opt

import (
	"slices"

	"github.com/honejit/hone/internal/dense"
	"github.com/honejit/hone/internal/ssa"
)

// regionCopier duplicates parts of a function. A pass copies any number of
// regions that share no block, leads some edges to the copies, and calls finish.
type regionCopier struct {
	f       *ssa.Func
	regions []int32     // by Block: which copy or original it is part of, or 0
	count   int32       // of the regions
	blocks  []ssa.Block // by original Block: its copy
	twins   []ssa.Value // by original Value: its copy
	shared  []sharedValue
	varOf   []int32 // by original Value: 1 + its place in shared
	list    []ssa.Value
}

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
	r.f, r.count, r.shared = f, 0, r.shared[:0]
	r.regions, r.blocks = dense.Zeroed(r.regions, len(f.Blocks)), dense.Sized(r.blocks, len(f.Blocks))
	r.twins, r.varOf = dense.Zeroed(r.twins, len(f.Insts)), dense.Zeroed(r.varOf, len(f.Insts))
}

// copy duplicates a region that is entered only at its first block, and whose
// blocks follow their dominators. It returns the copy of that first block, which
// nothing leads to yet. Its branches keep their odds.
func (r *regionCopier) copy(region []ssa.Block) ssa.Block {
	f := r.f
	r.count += 2
	for _, b := range region {
		copied := f.NewBlock()
		r.blocks[b], r.regions[b] = copied, r.count-1
		r.setRegion(copied, r.count)
		f.Block(copied).Cold = f.Block(b).Cold
		r.copyValues(b, copied)
	}
	for _, b := range region {
		for _, e := range f.Block(b).Succs {
			to := f.Edge(e).To
			if r.regionOf(to) == r.regions[b] {
				to = r.blocks[to]
			}
			copied := f.AddEdge(r.blocks[b], to, r.translate(f.Edge(e).Args, b))
			f.Edge(copied).Odds = f.Edge(e).Odds
		}
	}
	return r.blocks[region[0]]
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

func (r *regionCopier) copyValues(b, copied ssa.Block) {
	f := r.f
	for _, param := range f.Block(b).Params {
		r.twins[param] = f.AddParam(copied, f.Type(param))
		f.NoteCopy(param, r.twins[param])
	}
	for _, v := range f.Block(b).Insts {
		in := *f.Inst(v)
		setOperands(f, &in, r.translate(f.Args(v), b))
		if in.Op == ssa.OpSwitch {
			in.Imm = f.CasesImm(f.Cases(v))
		}
		r.twins[v] = appendInst(f, copied, in, f.Pos[v])
		f.NoteCopy(v, r.twins[v])
	}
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

// finish repairs SSA form, and folds what the pass has made.
func (r *regionCopier) finish(c *Context) {
	f := r.f
	f.RemoveUnreachable()
	for _, b := range f.Dominators().Order {
		r.readShared(b)
	}
	for _, shared := range r.shared {
		for _, v := range [...]ssa.Value{shared.original, r.twins[shared.original]} {
			if home := f.Home[v]; len(f.Block(home).Insts) > 0 {
				appendBeforeEnd(f, home, f.NewValue(ssa.Inst{Op: ssa.OpSetVar, Args: [3]ssa.Value{v}, Imm: uint64(shared.variable)}, home, 0))
			}
		}
	}
	BuildSSA(c)
	c.unfolded = true
	TidyUp(c)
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
