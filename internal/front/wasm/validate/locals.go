package validate

import (
	"sort"

	"github.com/honejit/hone/internal/front/wasm/module"
)

// locals gives the type of each local. A few bytes can declare thousands of
// them, so only as many as the body has bytes are listed one by one, and the
// rest are searched for among their groups.
type locals struct {
	listed []module.ValType
	groups []localRange
}

// A localRange is a group of locals whose indices lie below end.
type localRange struct {
	end uint32
	typ module.ValType
}

func (l *locals) declare(params []module.ValType, groups []module.LocalGroup, bodySize int) {
	l.listed, l.groups = append(l.listed[:0], params...), l.groups[:0]
	end := uint32(len(params))
	for _, group := range groups {
		end += group.Count
		l.groups = append(l.groups, localRange{end, group.Type})
		for len(l.listed) < min(int(end), bodySize) {
			l.listed = append(l.listed, group.Type)
		}
	}
}

// local returns the type of the local that the current instruction names.
func (v *FuncValidator) local() module.ValType {
	if listed := v.locals.listed; uint(v.in.Index) < uint(len(listed)) {
		return listed[v.in.Index]
	}
	return v.unlistedLocal()
}

func (v *FuncValidator) unlistedLocal() module.ValType {
	groups := v.locals.groups
	i := sort.Search(len(groups), func(i int) bool { return v.in.Index < groups[i].end })
	if i == len(groups) {
		v.fail("unknown local %d", v.in.Index)
		return unknown
	}
	return groups[i].typ
}
