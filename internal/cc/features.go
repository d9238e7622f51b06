package cc

import (
	"errors"
	"path"
	"strings"
)

// features is a set of the switches that -fNAME turns on and -fno-NAME off.
type features uint16

const (
	wrapping features = 1 << iota
	strictAliasing
	common
	builtins
	hosted
	inlining
	siblingCalls
	gnu89Inline
	unsignedChar
	mathErrno
	framePointers

	defaultFeatures = strictAliasing | builtins | hosted | inlining | siblingCalls | mathErrno
)

var switches = [...]struct {
	name    string
	feature features
	inverse bool
}{
	{"wrapv", wrapping, false}, {"strict-overflow", wrapping, true},
	{"strict-aliasing", strictAliasing, false},
	{"math-errno", mathErrno, false}, {"fast-math", mathErrno, true},
	{"omit-frame-pointer", framePointers, true},
	{"common", common, false},
	{"builtin", builtins, false},
	{"hosted", hosted | builtins, false}, {"freestanding", hosted | builtins, true},
	{"inline", inlining, false},
	{"optimize-sibling-calls", siblingCalls, false},
	{"gnu89-inline", gnu89Inline, false},
	{"unsigned-char", unsignedChar, false}, {"signed-char", unsignedChar, true},
}

// The lists below hold patterns for path.Match.
const (
	// harmlessFeatures permit or forbid an optimization, or shape gcc's own
	// messages. On or off, the program means the same.
	harmlessFeatures = `align-* *inlin* tree-* ipa-* loop-* unroll-* *peel-* unswitch-* split-loops split-paths split-wide-types
		sched* selective-sched* modulo-sched* gcse* *cse-* move-loop-* reorder-* rename-registers peephole* if-conversion*
		code-hoisting crossjumping caller-saves dce dse defer-pop expensive-optimizations forward-propagate guess-branch-probability
		ivopts jump-tables optimize-* predictive-commoning prefetch-loop-arrays shrink-wrap* ssa-* store-merging strength-reduce
		thread-jumps tracer web vect* slp-vectorize early-* ira-* conserve-stack merge-*constants toplevel-reorder unit-at-a-time
		isolate-erroneous-paths-* delete-null-pointer-checks strict-enums function-sections data-sections
		plt semantic-interposition tls-model=* *unwind-tables dwarf2-cfi-asm ident lto lto=* lto-* fat-lto-objects use-linker-plugin whole-program
		finite-math-only unsafe-math-optimizations associative-math reciprocal-math signed-zeros trapping-math
		cx-limited-range excess-precision=* float-store lax-vector-conversions permissive dollars-in-identifiers extended-identifiers
		diagnostics-* color-diagnostics message-length=* show-column track-macro-expansion* verbose-asm random-seed=*
		var-tracking* debug-prefix-map=* eliminate-unused-debug-* record-gcc-switches strict-flex-arrays* builtin-*`
	// presentFeatures describe what hone always does.
	presentFeatures = `asm signed-bitfields zero-initialized-in-bss reg-struct-return input-charset=[Uu][Tt][Ff]-8 exec-charset=[Uu][Tt][Ff]-8
		cf-protection=none trivial-auto-var-init=uninitialized zero-call-used-regs=skip`
	// absentFeatures promise protection or behaviour that hone lacks. Turning one off is harmless.
	absentFeatures = `stack-protector* stack-clash-protection stack-check* stack-limit* split-stack cf-protection* sanitize* harden* trapv
		trivial-auto-var-init=* zero-call-used-regs=* profile* test-coverage instrument-functions* patchable-function-entry=* analyzer
		openmp* openacc exceptions non-call-exceptions short-enums short-wchar pack-struct* unsigned-bitfields pcc-struct-return
		ms-extensions plan9-extensions rounding-math signaling-nans single-precision-constant wrapv-pointer leading-underscore
		*-charset=* plugin* sso-struct=* fixed-* call-saved-* call-used-*`
)

// listed reports whether name fits one of a list of patterns.
func listed(patterns, name string) bool {
	name = strings.ReplaceAll(name, "/", "_") // so that * covers paths
	for pattern := range strings.FieldsSeq(patterns) {
		if ok, _ := path.Match(pattern, name); ok {
			return true
		}
	}
	return false
}

func (o *options) has(f features) bool { return o.features&f != 0 }

// setFeature obeys -fNAME or -fno-NAME.
func (o *options) setFeature(name string) error {
	name, off := strings.CutPrefix(name, "no-")
	if off && strings.HasPrefix(name, "builtin-") {
		name = "builtin" // Forgetting all functions is a safe way to forget one.
	}
	for _, s := range switches {
		if s.name != name {
			continue
		}
		if o.chosen |= s.feature; off == s.inverse {
			return set(&o.features, o.features|s.feature)
		}
		return set(&o.features, o.features&^s.feature)
	}
	switch present := listed(presentFeatures, name); {
	case present || listed(absentFeatures, name):
		if present == off {
			return errUnsupported
		}
	case !listed(harmlessFeatures, name):
		return errors.New("unrecognized command-line option")
	}
	return nil
}
