package types

import (
	"cmp"
	"fmt"
	"strings"
)

// String spells t as a cast would.
func (t *Type) String() string { return t.declare("") }

// declare spells a declaration of the declarator inner with type t.
func (t *Type) declare(inner string) string {
	if t.Typedef != nil {
		return words((t.Qual &^ t.Typedef.Type.Qual).String(), t.Typedef.Name, inner)
	}
	switch t.Kind {
	case Pointer:
		inner = "*" + words(t.Qual.String(), inner)
		if t.Elem.Typedef == nil && (t.Elem.Kind == Array || t.Elem.Kind == Function) {
			inner = "(" + inner + ")"
		}
		return t.Elem.declare(inner)
	case Array:
		return t.Elem.declare(inner + t.dimension())
	case Function:
		return t.Elem.declare(inner + t.parameters())
	}
	return words(t.Qual.String(), t.specifier(), inner)
}

func (t *Type) specifier() string {
	const anonymous = "<anonymous>"
	switch {
	case t.Enum != nil:
		return "enum " + cmp.Or(t.Enum.Tag, anonymous)
	case t.Kind == Struct:
		return "struct " + cmp.Or(t.Record.Tag, anonymous)
	case t.Kind == Union:
		return "union " + cmp.Or(t.Record.Tag, anonymous)
	case t.Kind == Complex:
		return "_Complex " + t.Elem.Name
	case t.Kind == Vector:
		return fmt.Sprintf("__vector(%d) %s", t.Len, t.Elem.Name)
	}
	return t.Name
}

func (t *Type) dimension() string {
	switch {
	case t.VLA != nil:
		return "[*]"
	case t.Len < 0:
		return "[]"
	}
	return fmt.Sprintf("[%d]", t.Len)
}

func (s *Signature) parameters() string {
	var list []string
	for _, t := range s.Params {
		list = append(list, t.String())
	}
	if s.Variadic {
		list = append(list, "...")
	} else if s.Prototyped && list == nil {
		return "(void)"
	}
	return "(" + strings.Join(list, ", ") + ")"
}

// String spells the qualifiers.
func (q Qual) String() string {
	text := ""
	for i, name := range [...]string{"const", "volatile", "restrict", "_Atomic"} {
		if q&(1<<i) != 0 {
			text = words(text, name)
		}
	}
	return text
}

// words joins the parts that are not empty with spaces, but for one before a bracket.
func words(parts ...string) string {
	text := ""
	for _, part := range parts {
		if text != "" && part != "" && part[0] != '[' {
			text += " "
		}
		text += part
	}
	return text
}
