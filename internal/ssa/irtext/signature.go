package irtext

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/honejit/hone/internal/ssa"
)

// The parts of a signature that only C needs are attributes of a header or a call.

var asmKinds = [...]string{
	ssa.AsmOutput: "out", ssa.AsmEarlyOutput: "early_out", ssa.AsmInput: "in",
	ssa.AsmTied: "tied", ssa.AsmMemory: "memory", ssa.AsmImmediate: "immediate",
}

// signatureAttributes leaves out the convention, which a call shares with its function.
func signatureAttributes(s *ssa.Signature) string {
	var text strings.Builder
	if s.Variadic {
		text.WriteString(" !variadic")
	}
	if s.ReturnsTwice {
		text.WriteString(" !returns_twice")
	}
	for i, passing := range s.Passing {
		switch passing.Kind {
		case ssa.PassBytes:
			fmt.Fprintf(&text, " !bytes=[%d, %d, %d]", i, passing.Size, passing.Align)
		case ssa.PassLongResult:
			fmt.Fprintf(&text, " !long_result=%d", i)
		case ssa.PassResultAddress:
			fmt.Fprintf(&text, " !result_address=%d", i)
		}
	}
	if s.Asm != nil {
		text.WriteString(" !template=" + strconv.Quote(s.Asm.Template))
		for _, o := range s.Asm.Operands {
			fmt.Fprintf(&text, " !%s=[%d, %d, %q]", asmKinds[o.Kind], o.Size, o.Output, o.Register)
		}
		for _, name := range s.Asm.Clobbers {
			text.WriteString(" !clobber=" + strconv.Quote(name))
		}
	}
	return text.String()
}

// signatureAttribute reads an attribute of a signature with so many parameters, if one is next.
func (p *parser) signatureAttribute(s *ssa.Signature, params int) bool {
	passing := func() *ssa.Passing {
		at := p.token
		i := p.unsigned(31)
		if i >= uint64(params) {
			p.fail(at, "there is no parameter %d", i)
		}
		if s.Passing == nil {
			s.Passing = make([]ssa.Passing, params)
		}
		return &s.Passing[i]
	}
	switch {
	case p.mark("variadic"):
		s.Variadic = true
	case p.mark("returns_twice"):
		s.ReturnsTwice = true
	case p.attribute("long_result"):
		*passing() = ssa.Passing{Kind: ssa.PassLongResult}
	case p.attribute("result_address"):
		*passing() = ssa.Passing{Kind: ssa.PassResultAddress}
	case p.attribute("bytes"):
		p.expect("[")
		param := passing()
		*param = ssa.Passing{Kind: ssa.PassBytes, Size: int32(p.nextUnsigned(31)), Align: int32(p.nextUnsigned(31))}
		p.expect("]")
	case p.attribute("template"):
		s.Asm = &ssa.Asm{Template: p.name()}
	default:
		return s.Asm != nil && p.asmAttribute(s.Asm)
	}
	return true
}

func (p *parser) nextUnsigned(width int) uint64 {
	p.expect(",")
	return p.unsigned(width)
}

func (p *parser) asmAttribute(asm *ssa.Asm) bool {
	if p.attribute("clobber") {
		asm.Clobbers = append(asm.Clobbers, p.name())
		return true
	}
	kind := slices.IndexFunc(asmKinds[:], p.attribute)
	if kind < 0 {
		return false
	}
	p.expect("[")
	o := ssa.AsmOperand{Kind: ssa.AsmKind(kind), Size: uint8(p.unsigned(8)), Output: uint8(p.nextUnsigned(8))}
	p.expect(",")
	o.Register = p.name()
	p.expect("]")
	asm.Operands = append(asm.Operands, o)
	return true
}

func (p *parser) intrinsic() ssa.Intrinsic {
	at := p.take(identifier, "an intrinsic")
	for which := range ssa.NumIntrinsics {
		if which.String() == at.text {
			return which
		}
	}
	p.fail(at, "expected an intrinsic, found %v", at)
	return 0
}
