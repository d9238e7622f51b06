// Package lanes turns one iteration of a loop into vector code for several.
//
// The vectorizer describes the iteration to a [Loop], as a graph of pure
// expressions with some stores, reductions and exits. The loop is then rerolled,
// if it came unrolled, and rewritten as expressions over 128-bit vectors, which do
// the work of a chunk of iterations. Last come the guards under which a round of
// chunks may do all its loads before its stores. Nothing here knows of blocks.
package lanes

import (
	"github.com/honejit/hone/internal/ssa"
)

// Node names an expression. Equal expressions have the same node, and operands come before their users.
type Node int16

// None is an absent node.
const None Node = 0

const (
	maxNodes   = 1024
	spareNodes = 256 // are left for those who write the code, and cannot refuse any more
)

// Expr is like an instruction. The immediate of a load or store has its stream in the place of a
// region. Some vector operations, such as the minimum, also occur with a scalar type and operands.
type Expr struct {
	Op         ssa.Op
	Type, Part ssa.Type
	Args       [3]Node
	Imm        uint64
}

// Operations that only expressions have.
const (
	OpOutside = ssa.NumOps + iota // the value Imm of the function, which the loop does not change
	OpCounter                     // x + Imm in the first iteration, and the constant y more in each further one
	OpCarried                     // what the iteration before has left in place Imm
	OpRamp                        // the vector x in the first chunk, and y more in the lanes of each further one
	OpLoadAt                      // what the load with this type, part and immediate reads x bytes further on, with zeros above
	OpLength                      // the length of the function's ssa.Memory

	opDistance // the absolute difference of x and y
	opTerm     // x goes into reduction Imm
	opExit     // the loop is left if x is not zero
)

// Offset returns that of a load or store, in the first iteration of a chunk.
func (e *Expr) Offset() int64 { return int64(int32(e.Imm)) }

// Stream returns the number of the stream of a load or store.
func (e *Expr) Stream() int { return int(e.Imm >> 32) }

// IsLoad reports whether e reads memory.
func (e *Expr) IsLoad() bool { return e.Op == ssa.OpLoad || e.Op == ssa.OpLoadSigned }

func accessImm(stream int, offset int64) uint64 {
	return ssa.AccessImm(int32(offset), ssa.Region(stream))
}

// node is an expression and what is known of it.
type node struct {
	Expr
	interval          // of an integer
	floor    ssa.Type // the narrowest lanes in which it is worth computing
	varies   bool     // from one iteration to the next
	carries  bool     // it depends on an OpCarried
	loads    bool     // it depends on a load
	phase    float64  // how many iterations ahead the earliest of its loads and counters lies
}

// Refusal is the reason why a loop is not vectorized.
type Refusal string

// Refuse ends the [Loop.Try] that is running. It panics with a pointer, which allocates nothing.
func (l *Loop) Refuse(reason Refusal) {
	l.refusal = reason
	panic(&l.refusal)
}

// Try runs an attempt on the loop, and returns the reason if it was refused.
func (l *Loop) Try(attempt func()) (reason Refusal) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Refusal:
			reason = *cause
		default:
			panic(cause)
		}
	}()
	attempt()
	return ""
}

// Len returns a number above every node.
func (l *Loop) Len() int { return len(l.nodes) }

// Expr returns the expression of a node.
func (l *Loop) Expr(n Node) Expr { return l.nodes[n].Expr }

// Varies reports whether n may differ between iterations.
func (l *Loop) Varies(n Node) bool { return l.nodes[n].varies }

// find returns the entry of the table that holds e, or the empty one where it belongs.
func (l *Loop) find(e *Expr) *Node {
	l.order(e)
	key := ssa.Inst{Op: e.Op, Type: e.Type, Part: e.Part, Args: [3]ssa.Value{ssa.Value(e.Args[0]), ssa.Value(e.Args[1]), ssa.Value(e.Args[2])}, Imm: e.Imm}
	for i := key.Hash(); ; i++ {
		if entry := &l.table[i%uint32(len(l.table))]; *entry == None || l.nodes[*entry].Expr == *e {
			return entry
		}
	}
}

// order sorts operands that commute: what varies comes first, and a constant last.
func (l *Loop) order(e *Expr) {
	rank := func(n Node) int {
		switch {
		case l.nodes[n].varies:
			return int(n)
		case l.nodes[n].Op != ssa.OpConst:
			return int(n) + maxNodes
		}
		return int(n) + 2*maxNodes
	}
	if x, y := e.Args[0], e.Args[1]; (e.Op.Is(ssa.Commutes) || e.Op == opDistance) && rank(x) > rank(y) {
		e.Args[0], e.Args[1] = y, x
	}
}

// intern returns the node of e as it is.
func (l *Loop) intern(e Expr) Node {
	entry := l.find(&e)
	if *entry == None {
		if len(l.nodes) == maxNodes {
			l.Refuse("it is too large")
		}
		*entry = Node(len(l.nodes))
		l.nodes = append(l.nodes, l.describe(e))
	}
	return *entry
}

// Const returns a scalar constant.
func (l *Loop) Const(t ssa.Type, bits int64) Node {
	return l.intern(Expr{Op: ssa.OpConst, Type: t, Imm: uint64(bits) & t.Mask()})
}

func (l *Loop) constant(n Node) (value int64, ok bool) {
	return l.nodes[n].low, l.nodes[n].Op == ssa.OpConst && l.nodes[n].Type.IsInt()
}

func (l *Loop) isConst(n Node, value int64) bool {
	c, ok := l.constant(n)
	return ok && c == value
}

// Outside returns the node of a value that the loop does not change.
func (l *Loop) Outside(v ssa.Value) Node {
	in := l.f.Inst(v)
	if in.Op == ssa.OpConst {
		return l.intern(Expr{Op: in.Op, Type: in.Type, Imm: in.Imm})
	}
	return l.intern(Expr{Op: OpOutside, Type: in.Type, Imm: uint64(v)})
}

// Counter returns an integer that starts as an invariant, and moves by a step.
func (l *Loop) Counter(start Node, step int64) Node {
	t := l.nodes[start].Type
	if t.Signed(uint64(step)) == 0 {
		return start
	}
	e := Expr{Op: OpCounter, Type: t, Args: [3]Node{start, l.Const(t, step)}}
	if c, ok := l.constant(start); ok {
		e.Args[0], e.Imm = l.Const(t, 0), uint64(c)&t.Mask()
	} else if sum := l.nodes[start]; sum.Op == ssa.OpAdd && l.nodes[sum.Args[1]].Op == ssa.OpConst {
		e.Args[0], e.Imm = sum.Args[0], l.nodes[sum.Args[1]].Imm
	}
	return l.intern(e)
}

// course returns the first value and the step of a counter or an invariant.
func (l *Loop) course(n Node) (start Node, step int64, ok bool) {
	c := l.nodes[n]
	if c.Op != OpCounter {
		return n, 0, !c.varies
	}
	return l.with(ssa.OpAdd, c.Args[0], int64(c.Imm)), l.nodes[c.Args[1]].low, true
}

// At returns what a counter, a load or an invariant is after some iterations, an i64.
func (l *Loop) At(n, iterations Node) Node {
	if e := l.nodes[n].Expr; e.IsLoad() && l.nodes[n].varies {
		extension := Expr{Op: ssa.OpSExtLow, Type: e.Type, Part: e.Part}
		isSigned := e.Op == ssa.OpLoadSigned
		e.Op, e.Args[0] = OpLoadAt, l.with(ssa.OpMul, iterations, l.Streams[e.Stream()].Step)
		if extension.Args[0] = l.intern(e); isSigned {
			return l.intern(extension)
		}
		return extension.Args[0]
	}
	start, step, _ := l.course(n)
	if step == 0 {
		return n
	}
	if t := l.nodes[n].Type; t != ssa.I64 {
		iterations = l.convert(ssa.OpTrunc, t, iterations)
	}
	return l.Binary(ssa.OpAdd, start, l.with(ssa.OpMul, iterations, step))
}

// Binary returns a scalar operation whose result has the type of x.
func (l *Loop) Binary(op ssa.Op, x, y Node) Node {
	return l.Make(Expr{Op: op, Type: l.nodes[x].Type, Args: [3]Node{x, y}})
}

func (l *Loop) with(op ssa.Op, x Node, c int64) Node {
	return l.Binary(op, x, l.Const(l.nodes[x].Type, c))
}

func (l *Loop) convert(op ssa.Op, t ssa.Type, x Node) Node {
	return l.Make(Expr{Op: op, Type: t, Args: [3]Node{x}})
}

// Compare returns a scalar comparison.
func (l *Loop) Compare(cond ssa.Cond, x, y Node) Node {
	return l.Make(Expr{Op: ssa.OpCmp, Type: ssa.I32, Args: [3]Node{x, y}, Imm: uint64(cond)})
}

// Select returns a choice between two values.
func (l *Loop) Select(cond, x, y Node) Node {
	return l.Make(Expr{Op: ssa.OpSelect, Type: l.nodes[x].Type, Args: [3]Node{cond, x, y}})
}

// Truth returns 1 if the integer n is nonzero as wanted, and otherwise 0.
func (l *Loop) Truth(n Node, wanted bool) Node {
	e := l.nodes[n].Expr
	if e.Op != ssa.OpCmp {
		e = Expr{Args: [3]Node{n, l.Const(e.Type, 0)}, Imm: uint64(ssa.Ne)}
	}
	return l.Compare(ssa.Cond(e.Imm)^ssa.Cond(bit(!wanted)), e.Args[0], e.Args[1])
}

// Always returns the condition that always holds.
func (l *Loop) Always() Node { return l.Const(ssa.I32, 1) }

func (l *Loop) vector(op ssa.Op, lane ssa.Type, x, y Node) Node {
	return l.intern(Expr{Op: op, Type: ssa.V128, Part: lane, Args: [3]Node{x, y}})
}

func (l *Loop) vectorConst(bytes ssa.Vector) Node {
	return l.intern(Expr{Op: ssa.OpConst, Type: ssa.V128, Imm: l.f.VectorImm(bytes)})
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func abs(n int64) int64 { return max(n, -n) }
