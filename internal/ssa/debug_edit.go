package ssa

import "github.com/honejit/hone/internal/dense"

// This file has what a pass tells [Debug]. Each method does nothing in a function without it.
//
//   - A new instruction has no point, and counts as part of the one before it, unless it gets one by Inherit.
//   - A pass that lets a value differ from the source's, in bits that nothing reads, calls Distrust.
//     [Func.Redirect] does so for the parameters that an edge no longer sets.
//   - One that copies a block calls AddVersions or NoteCopy for each of its values.
//   - One that makes an instruction run where the source would not have calls Disown, or Inherit.
//   - One that removes a store calls DropStore, or Disown if memory stays the same.
//     If it does neither, the variable that was stored to is not shown at all.

// maxOverlays bounds the work on one variable. Past it, the variable is lost.
const maxOverlays = 64

// Distrust says that some bits of v may differ from those that the source computes.
func (f *Func) Distrust(v Value, bits uint64) {
	if f.Debug != nil {
		f.Debug.unreliable[v] |= bits
	}
}

// AddVersions says that v is one of several copies, of which a variable holds the one that ran last.
func (f *Func) AddVersions(v Value, variable Var) {
	d := f.Debug
	if d == nil {
		return
	}
	if _, again := d.versions[v]; again {
		f.Distrust(v, AllBits)
		return
	}
	d.versions[v] = d.AddPiece(Piece{Kind: Version, Variable: NoVariable, Var: variable})
}

// IsDistrusted reports whether any bits of v are.
func (d *Debug) IsDistrusted(v Value) bool { return d.unreliable[v] != 0 }

// Disown takes their points from instructions.
func (f *Func) Disown(insts ...Value) {
	if f.Debug == nil {
		return
	}
	for _, v := range insts {
		f.Debug.setPoint(v, Point{})
	}
}

// NoteCopy says that copied is v on some paths. It gets the same point. Since v
// no longer takes every value that the source computes, it is not shown.
func (f *Func) NoteCopy(v, copied Value) {
	f.Inherit(copied, v)
	f.Distrust(v, AllBits)
}

func (d *Debug) setPoint(v Value, p Point) {
	if missing := int(v) + 1 - len(d.Points); missing > 0 {
		d.Points = append(d.Points, make([]Point, missing)...)
	}
	d.Points[v] = p
}

// DropStore says that a store is removed, so that memory lags behind the source
// at some instructions. The list may hold NoValue. Call [Func.SettleDebug] first.
func (f *Func) DropStore(store Value, lagging []Value) {
	d := f.Debug
	if d == nil {
		return
	}
	f.Disown(store)
	var hidden State
	if variable, offset, exact := f.storedVariable(store); variable >= 0 {
		piece := Piece{Kind: Overlay, Variable: variable, Size: d.Variables[variable].Size}
		if size := int64(f.Insts[store].Part.Size()); exact && offset >= 0 && offset+size <= piece.Size {
			piece.Offset, piece.Size = offset, size
		}
		if d.Variables[variable].overlays++; d.Variables[variable].overlays > maxOverlays {
			d.Variables[variable].Lost = true
			return
		}
		hidden = d.node(leafNode, State(d.AddPiece(piece)), State(Unknown))
	}
	for _, v := range lagging {
		if point := d.PointOf(v); v != NoValue && point.Statement != NoStatement {
			// What is no local variable cannot be hidden, so the debugger must not stop.
			point.State, point.Quiet = d.Union(point.State, hidden), point.Quiet || hidden == 0
			d.Points[v] = point
		}
	}
}

// maxAddressSteps bounds the search for the variable that an address points into.
const maxAddressSteps = 8

// storedVariable returns the variable that a store plainly writes, or NoVariable, and the offset if it is exact.
func (f *Func) storedVariable(store Value) (variable int32, offset int64, exact bool) {
	in := &f.Insts[store]
	address := in.Args[0]
	offset, exact = int64(in.Offset()), in.Args[1] == NoValue
	for range maxAddressSteps {
		base, sum := f.Meaning(address, 0)
		if variable = f.VariableAt(base); variable >= 0 || base == Unknown || sum.Op != OpAdd {
			break
		}
		address, exact = sum.Args[0], false
	}
	return variable, offset, exact
}

// VariableAt returns the variable whose home is address, or NoVariable. [Func.SettleDebug] finds the homes.
func (f *Func) VariableAt(address Value) int32 {
	if variable, ok := f.Debug.homes[address]; ok {
		return variable
	}
	return NoVariable
}

// SettleDebug catches up with the passes that have run. A variable is lost if a store to it has vanished without a word.
func (f *Func) SettleDebug() {
	d := f.Debug
	if d == nil {
		return
	}
	d.homes = map[Value]int32{}
	for i := range d.Variables {
		if home, _ := f.Meaning(d.Variables[i].Home, 0); home != Unknown {
			d.homes[home] = int32(i)
		}
	}
	var present dense.Bits
	present.Reset(len(f.Insts))
	for b := range f.Blocks {
		for _, v := range f.Blocks[b].Insts {
			present.Add(int(v))
		}
	}
	for v := range Value(len(d.Points)) {
		if f.Insts[v].Op != OpStore || present.Has(int(v)) || d.Points[v].Statement == NoStatement {
			continue
		}
		if variable, _, _ := f.storedVariable(v); variable >= 0 {
			d.Variables[variable].Lost = true
		}
		f.Disown(v)
	}
}

// Inherit gives a new instruction the point of the one that it was made for.
func (f *Func) Inherit(heir, v Value) {
	if d := f.Debug; d != nil {
		d.setPoint(heir, d.PointOf(v))
	}
}

// distrustParams is for a block that an edge is led past. Its parameters no longer take every value that they did.
func (f *Func) distrustParams(b Block) {
	for _, param := range f.Blocks[b].Params {
		f.Distrust(param, AllBits)
	}
}

// disownBlock is for a block that is removed. The instructions that have not moved out could never run.
func (f *Func) disownBlock(b Block) {
	for _, v := range f.Blocks[b].Insts {
		if f.Home[v] == b {
			f.Disown(v)
		}
	}
}
