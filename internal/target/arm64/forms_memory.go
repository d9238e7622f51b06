package arm64

import "github.com/honejit/hone/internal/codegen"

// The loads and stores.

// access is a load or store in each addressing mode. The size of its instructions is that of the memory.
type access struct {
	scaled, unscaled, indexed opcode
	// before and after add the offset to the base register, before and after they use it.
	before, after opcode
	// paired makes two accesses, side by side. It is 0 for sizes below 4.
	paired opcode
	// anywhere is the pseudo-instruction that takes any offset, and an index as well. Without a base it goes to Symbol.
	anywhere opcode
	// anywherePaired is the same for two registers.
	anywherePaired opcode
	size           uint8
	stores         bool
}

// accessForms takes the bits of the unscaled form, and of the paired one.
func accessForms(name string, bits, pairBits uint32, size uint8, data syntax) *access {
	sized, first := anySize.of().only(size).sizes, data.at(rd)
	a := &access{
		scaled:   row(name, bits|0x01000000, sized.of(first, openBase, scaledOffset)),
		unscaled: row(name[:2]+"u"+name[2:], bits, sized.of(first, openBase, unscaledOffset)),
		indexed:  row(name, bits|0x00200800, sized.of(first, openBase, indexRm)),
		before:   row(name, bits|0x00000C00, sized.of(first, openBase, offsetBefore)),
		after:    row(name, bits|0x00000400, sized.of(first, closedBase, offsetAfter)),
		size:     size, stores: name[0] == 's',
	}
	for op := a.scaled; op <= a.indexed; op++ {
		if op.having(codegen.LoadsMemory); a.stores {
			op.having(codegen.Inspects | codegen.StoresMemory)
		}
	}
	if pairBits != 0 {
		a.paired = row(name[:2]+"p"+name[3:], pairBits, sized.of(first, data.at(ra), openBase, pairOffset)).having(forms[a.scaled].effects)
		a.anywherePaired = pseudo(name, func(e *emitter, in inst, regs registerList) { e.accessPair(a, in, regs) })
	}
	a.anywhere = pseudo(name, func(e *emitter, in inst, regs registerList) { e.accessAnywhere(a, in, regs) })
	return a
}

// accesses holds the loads or stores of one kind, by size.
type accesses [17]*access

var (
	loads = accesses{
		1: accessForms("ldrb", 0x38400000, 0, 1, gp), 2: accessForms("ldrh", 0x78400000, 0, 2, gp),
		4: accessForms("ldr", 0xB8400000, 0x29400000, 4, gp), 8: accessForms("ldr", 0xF8400000, 0xA9400000, 8, gp),
	}
	stores = accesses{
		1: accessForms("strb", 0x38000000, 0, 1, gp), 2: accessForms("strh", 0x78000000, 0, 2, gp),
		4: accessForms("str", 0xB8000000, 0x29000000, 4, gp), 8: accessForms("str", 0xF8000000, 0xA9000000, 8, gp),
	}
	signedLoads32 = accesses{1: accessForms("ldrsb", 0x38C00000, 0, 1, gp32), 2: accessForms("ldrsh", 0x78C00000, 0, 2, gp32), 4: loads[4]}
	signedLoads64 = accesses{
		1: accessForms("ldrsb", 0x38800000, 0, 1, gp64), 2: accessForms("ldrsh", 0x78800000, 0, 2, gp64),
		4: accessForms("ldrsw", 0xB8800000, 0x69400000, 4, gp64),
	}
	vectorLoads  = vectorAccesses("ldr", 1<<22)
	vectorStores = vectorAccesses("str", 0)

	// These push and pop two words, by the class of their registers.
	pushes = [...]opcode{stackPair("stp", 0xA9800000, gp, openBase, pairBefore), stackPair("stp", 0x6D800000, scalar, openBase, pairBefore)}
	pops   = [...]opcode{stackPair("ldp", 0xA8C00000, gp, closedBase, pairAfter), stackPair("ldp", 0x6CC00000, scalar, closedBase, pairAfter)}
)

func vectorAccesses(name string, direction uint32) (all accesses) {
	pairs := [...]uint32{2: 0x2D000000 | direction, 0x6D000000 | direction, 0xAD000000 | direction}
	for log2, sizeBits := range [...]uint32{0, 1 << 30, 2 << 30, 3 << 30, 1 << 23} {
		all[1<<log2] = accessForms(name, 0x3C000000|direction|sizeBits, pairs[log2], 1<<log2, scalar)
	}
	return all
}

func stackPair(name string, bits uint32, data syntax, base, offset *field) opcode {
	return row(name, bits, anySize.of(data.at(rd), data.at(ra), base, offset).only(8))
}

// ordered adds a load or store that orders other accesses, and returns its forms by size.
func ordered(name string, bits uint32, fields ...*field) (all [9]opcode) {
	for log2, suffix := range [...]string{"b", "h", "", ""} {
		all[1<<log2] = row(name+suffix, bits|uint32(log2)<<30, anySize.of(fields...).only(1<<log2)).having(fences)
	}
	return all
}

var (
	ldar  = ordered("ldar", 0x08DFFC00, gpD, closedBase)
	stlr  = ordered("stlr", 0x089FFC00, gpD, closedBase)
	ldaxr = ordered("ldaxr", 0x085FFC00, gpD, closedBase)
	stlxr = ordered("stlxr", 0x0800FC00, gp32.at(rm), gpD, closedBase)

	dmb  = row("dmb", 0xD5033BBF, unsized.of(fixedText("ish"))).having(fences)
	prfm = row("prfm", 0xF9800000, anySize.of(fixedText("pldl1keep"), openBase, scaledOffset).only(wordSize))
)
