// Package wasm compiles WebAssembly 2.0 modules to machine code and runs them.
//
// [Compile] a module once, then [Module.Instantiate] it as often as needed, from
// any goroutine. [Func0] to [Func6] turn an export into a Go function, and
// [Host0] to [Host9] turn a Go function into an import; neither reflects or
// allocates when called.
//
// A guest reaches nothing but its [Imports]. Every call stops when its context
// ends, and a guest's fault comes back as a [*Trap].
//
// An instance runs one call at a time, together with all that is linked to it:
// other goroutines wait their turn. A host function may call back into its
// instance, on its own goroutine.
package wasm
