package token

import "hash/maphash"

// Name is an interned spelling. Names are dense, so they can index tables.
// Zero is the empty spelling.
type Name uint32

// Names interns the spellings of one translation unit. Once nothing more is
// interned, it may be read from several goroutines.
type Names struct {
	texts    []string
	keywords []Kind // by Name; keywords are interned first
	slots    []slot // open addressing, at most half full
	seed     maphash.Seed
}

type slot struct {
	hash uint32
	name Name
}

// NewNames returns a table that knows the keywords of dialect d.
func NewNames(d Dialect) *Names {
	const initial = 1 << 11
	n := &Names{
		texts:    make([]string, 1, initial),
		keywords: []Kind{Ident},
		slots:    make([]slot, 2*initial),
		seed:     maphash.MakeSeed(),
	}
	for k := Auto; k < NumKinds; k++ {
		n.reserve(k.String(), k)
	}
	for _, s := range spellings {
		n.reserve(s.text, s.kindIn(d))
	}
	return n
}

func (n *Names) reserve(text string, k Kind) {
	name := n.Intern(text)
	if int(name) == len(n.keywords) {
		n.keywords = append(n.keywords, k)
	}
	n.keywords[name] = k
}

// Intern returns the name spelled text.
func (n *Names) Intern(text string) Name {
	if text == "" {
		return 0
	}
	hash := uint32(maphash.String(n.seed, text))
	mask := uint32(len(n.slots) - 1)
	i := hash & mask
	for ; n.slots[i].name != 0; i = (i + 1) & mask {
		if s := n.slots[i]; s.hash == hash && n.texts[s.name] == text {
			return s.name
		}
	}
	name := Name(len(n.texts))
	n.texts = append(n.texts, text)
	n.slots[i] = slot{hash, name}
	if 2*len(n.texts) > len(n.slots) {
		n.grow()
	}
	return name
}

func (n *Names) grow() {
	old := n.slots
	n.slots = make([]slot, 2*len(old))
	mask := uint32(len(n.slots) - 1)
	for _, s := range old {
		if s.name == 0 {
			continue
		}
		i := s.hash & mask
		for n.slots[i].name != 0 {
			i = (i + 1) & mask
		}
		n.slots[i] = s
	}
}

// Text returns the spelling of name.
func (n *Names) Text(name Name) string { return n.texts[name] }

// Len returns a bound on the names interned so far. It grows as the source is read.
func (n *Names) Len() int { return len(n.texts) }

// Keyword returns the keyword that name spells, or Ident.
func (n *Names) Keyword(name Name) Kind {
	if int(name) < len(n.keywords) {
		return n.keywords[name]
	}
	return Ident
}

// Spelling returns t as it was written.
func (n *Names) Spelling(t Token) string {
	if t.Name != 0 {
		return n.texts[t.Name]
	}
	return t.Kind.String()
}
