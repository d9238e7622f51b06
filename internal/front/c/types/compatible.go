package types

// Compatible reports whether a and b are compatible types with the same qualifiers.
func Compatible(a, b *Type) bool { return a.Qual == b.Qual && Similar(a, b) }

// Similar is Compatible, but for the outermost qualifiers.
func Similar(a, b *Type) bool {
	if a == b {
		return true
	}
	if a.Enum != nil && b.Enum != nil {
		return a.Enum == b.Enum
	}
	if a.Kind != b.Kind {
		return a.Kind == Invalid || b.Kind == Invalid
	}
	switch a.Kind {
	case Pointer, Complex:
		return Compatible(a.Elem, b.Elem)
	case Array, Vector:
		return (a.Len < 0 || b.Len < 0 || a.Len == b.Len) && Compatible(a.Elem, b.Elem)
	case Struct, Union:
		return a.Record == b.Record
	case Function:
		return Similar(a.Elem, b.Elem) && compatibleSignatures(a.Signature, b.Signature)
	}
	return a.Name == b.Name
}

func compatibleSignatures(a, b *Signature) bool {
	if !a.Prototyped {
		return b.survivesPromotion()
	}
	if !b.Prototyped {
		return a.survivesPromotion()
	}
	if len(a.Params) != len(b.Params) || a.Variadic != b.Variadic {
		return false
	}
	for i, x := range a.Params {
		if y := b.Params[i]; !Similar(x, y) && !standsFor(x, y) && !standsFor(y, x) {
			return false
		}
	}
	return true
}

// standsFor reports whether union is a transparent union with a member of type t.
func standsFor(union, t *Type) bool {
	if union.Transparent {
		for _, f := range union.Record.Fields {
			if Similar(f.Type, t) {
				return true
			}
		}
	}
	return false
}

// survivesPromotion reports whether a call without a prototype can match s.
func (s *Signature) survivesPromotion() bool {
	for _, t := range s.Params {
		if t.IsInteger() && t.Kind < Int || t.Name == "float" {
			return false
		}
	}
	return !s.Variadic
}

// Composite returns the type that knows all that the compatible types a and b do.
func Composite(a, b *Type) *Type {
	if a == b || a.Kind != b.Kind || a.Kind != Pointer && a.Kind != Array && a.Kind != Function {
		return a
	}
	if a.Kind == Array && a.Len < 0 && (b.Len >= 0 || a.VLA == nil) || a.Kind == Function && !a.Prototyped {
		a, b = b, a
	}
	if elem := Composite(a.Elem, b.Elem); elem != a.Elem {
		return a.WithElem(elem)
	}
	return a
}
