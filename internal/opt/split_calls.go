package opt

import (
	"slices"

	"github.com/honejit/hone/internal/ssa"
	"github.com/honejit/hone/internal/tuning"
)

// This file turns calls of memcpy and memset into loads and stores. That is done
// for any short one, whose size may have become a constant only by inlining, and
// for a longer one that is all that keeps a slot in memory.

var callsExpanded = tuning.NewMetric("copies_and_fills_expanded", "calls of memcpy and memset replaced by loads and stores")

// maxShortCopy is the size up to which loads and stores beat a call.
const maxShortCopy = 128

// movesBytes reports whether the call v is one of memcpy or memset, with a constant size.
func movesBytes(f *ssa.Func, v ssa.Value) bool {
	args := f.Args(v)
	if f.Module == nil || len(args) != 3 || f.Inst(args[2]).Op != ssa.OpConst || f.Inst(v).Op != ssa.OpCall {
		return false
	}
	traits, signature := f.Module.Global(f.Inst(v).Symbol()).Traits, f.CallSignature(v)
	takes := func(source ssa.Type) bool {
		return slices.Equal(signature.Params, []ssa.Type{f.Pointer, source, f.Pointer}) && slices.Equal(signature.Results, []ssa.Type{f.Pointer})
	}
	return traits&ssa.CopiesBytes != 0 && takes(f.Pointer) || traits&ssa.FillsBytes != 0 && takes(ssa.I32)
}

// bytesMovedBy returns the size of a call that may be expanded, or else -1.
func (s *splitter) bytesMovedBy(call ssa.Value) int32 {
	if !movesBytes(s.f, call) {
		return -1
	}
	if size := s.f.Inst(s.f.Args(call)[2]).Imm; size <= uint64(max(s.limit, maxShortCopy)) {
		return int32(size)
	}
	return -1
}

// expandCalls reports whether it has expanded any. Those that it leaves touch no slot that may go.
func (s *splitter) expandCalls() bool {
	f := s.f
	s.calls = slices.DeleteFunc(s.calls, func(call ssa.Value) bool {
		return s.bytesMovedBy(call) > maxShortCopy && !slices.ContainsFunc(f.Args(call), s.isSplitAddress)
	})
	for left := s.calls; len(left) > 0; s.end() {
		for _, v := range s.begin(f.Home[left[0]]) {
			switch in := f.Inst(v); {
			case len(left) > 0 && v == left[0]:
				s.expand(v)
				left = left[1:]
			case in.Op == ssa.OpResult && f.Inst(in.Args[0]).Op == ssa.OpAlias:
				f.Replace(v, in.Args[0])
			default:
				s.keep(v)
			}
		}
	}
	if len(s.calls) > 0 {
		resolveFunc(f)
		s.record.Add(callsExpanded, len(s.calls))
	}
	return len(s.calls) > 0
}

func (s *splitter) isSplitAddress(v ssa.Value) bool { return s.isSplit(v) && !s.isAccess(v) }

// expand leaves the call as another name for its result.
func (s *splitter) expand(call ssa.Value) {
	f, size := s.f, s.bytesMovedBy(call)
	to, source := f.Args(call)[0], f.Args(call)[1]
	s.at(call)
	if f.Module.Global(f.Inst(call).Symbol()).Traits&ssa.CopiesBytes != 0 {
		s.copyBytes(to, source, size)
	} else {
		s.fillBytes(to, source, size)
	}
	f.Replace(call, to)
}
