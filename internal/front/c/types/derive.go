package types

// MaxSize is the size of the largest type.
const MaxSize = 1<<63 - 1

// PointerTo returns the type of a pointer to t.
func PointerTo(t *Type) *Type {
	if t.pointer.Load() == nil {
		t.pointer.CompareAndSwap(nil, &Type{shape: shape{Kind: Pointer, size: 8, Elem: t}})
	}
	return t.pointer.Load()
}

// ArrayOf returns the type of an array of n elements, or of unknown length if n is negative.
func ArrayOf(elem *Type, n int64) *Type {
	return &Type{shape: shape{Kind: Array, size: max(n, 0) * elem.Size(), Elem: elem, Len: n}}
}

// VariableArrayOf returns the type of an array whose size is known only at run time.
func VariableArrayOf(elem *Type, vla *VLA) *Type {
	return &Type{shape: shape{Kind: Array, Elem: elem, Len: -1, VLA: vla}}
}

// VectorOf returns the type of a GNU vector of n lanes.
func VectorOf(lane *Type, n int64) *Type {
	return &Type{shape: shape{Kind: Vector, size: n * lane.size, Elem: lane, Len: n}}
}

// ComplexOf returns the complex type with the given parts.
func ComplexOf(part *Type) *Type {
	return &Type{shape: shape{Kind: Complex, size: 2 * part.size, Elem: part}}
}

// FunctionOf returns a function type.
func FunctionOf(result *Type, sig *Signature) *Type {
	return &Type{shape: shape{Kind: Function, size: 1, Elem: result, Signature: sig}}
}

// RecordOf returns the struct or union type of r.
func RecordOf(kind Kind, r *Record) *Type { return &Type{shape: shape{Kind: kind, Record: r}} }

// EnumOf returns the type of e, which passes for standIn until e is complete.
func EnumOf(e *Enum, standIn *Type) *Type {
	t := &Type{shape: standIn.shape}
	t.Enum = e
	e.early = append(e.early, t)
	return t
}

// Complete gives e its underlying type.
func (e *Enum) Complete(base *Type) {
	for _, t := range e.early {
		t.Kind, t.signed, t.size, t.Name = base.Kind, base.signed, base.size, base.Name
	}
	e.Base, e.early = base, nil
}

func (t *Type) clone() *Type {
	v := &Type{
		shape: t.shape, Qual: t.Qual, MayAlias: t.MayAlias, Transparent: t.Transparent,
		Typedef: t.Typedef, align: t.align, unqualified: t.unqualified,
	}
	if e := t.Enum; e != nil && e.Base == nil {
		e.early = append(e.early, v)
	}
	return v
}

// variant returns a copy of t, after applying change to it and to its unqualified form.
func (t *Type) variant(change func(*Type)) *Type {
	v := t.clone()
	if t.unqualified != nil {
		v.unqualified = t.unqualified.variant(change)
	}
	change(v)
	return v
}

// Qualified returns t with the qualifiers q added.
func (t *Type) Qualified(q Qual) *Type {
	switch {
	case q == 0 || t.Innermost().Qual&q == q:
		return t
	case q != Const:
		return t.qualify(q)
	case t.constant.Load() == nil:
		t.constant.CompareAndSwap(nil, t.qualify(q))
	}
	return t.constant.Load()
}

func (t *Type) qualify(q Qual) *Type {
	v := t.clone()
	if t.Kind == Array {
		v.Elem, v.Typedef = t.Elem.Qualified(q), nil
	} else {
		v.Qual, v.unqualified = t.Qual|q, t.Unqualified()
	}
	return v
}

// Unqualified returns t without its qualifiers.
func (t *Type) Unqualified() *Type {
	if t.unqualified != nil {
		return t.unqualified
	}
	return t
}

// Aligned returns t with another alignment, which may be lower.
func (t *Type) Aligned(align int64) *Type { return t.variant(func(v *Type) { v.align = align }) }

// Aliasing returns t with MayAlias set.
func (t *Type) Aliasing() *Type { return t.variant(func(v *Type) { v.MayAlias = true }) }

// MadeTransparent returns t with Transparent set.
func (t *Type) MadeTransparent() *Type { return t.variant(func(v *Type) { v.Transparent = true }) }

// Named returns the type that the typedef name stands for.
func (d *Typedef) Named() *Type {
	v := d.Type.clone()
	v.Typedef = d
	return v
}

// WithElem returns a pointer, array or function type like t that is derived from elem.
func (t *Type) WithElem(elem *Type) *Type {
	return t.variant(func(v *Type) {
		v.Elem, v.Typedef = elem, nil
		if v.Kind == Array {
			v.size = max(v.Len, 0) * elem.Size()
		}
	})
}
