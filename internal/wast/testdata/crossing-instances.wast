;; A call into another instance switches to its context and memory, and back.
(module $a
  (type (func (param f64)))
  (memory (export "memory") 1) (data (i32.const 0) "\01")
  (table (export "table") 4 funcref)
  (global $g (mut i32) (i32.const 10))
  (func $own (export "own") (result i32) (i32.add (global.get $g) (i32.load8_u (i32.const 0))))
  (func (export "mixed") (param v128 i32 f32) (result f32 v128 i32) (local.get 2) (local.get 0) (local.get 1))
  (func (export "grow") (drop (memory.grow (i32.const 200))) (i32.store (i32.const 0xc00000) (i32.const 77)))
  (func (export "dispatch") (param i32) (result i32)
    (i32.add (call_indirect (result i32) (local.get 0)) (call $own)))
  (elem (i32.const 0) $own))
(register "a" $a)

(module $b
  (import "a" "table" (table 4 funcref))
  (import "a" "own" (func $theirs (result i32)))
  (func (export "mixed") (import "a" "mixed") (param v128 i32 f32) (result f32 v128 i32))
  (memory 1) (data (i32.const 0) "\02")
  (global $g (mut i32) (i32.const 200))
  (func $own (result i32) (i32.add (call $theirs) (i32.add (global.get $g) (i32.load8_u (i32.const 0)))))
  (func $other (param f64))
  (elem (i32.const 1) $own $other))

(assert_return (invoke $a "dispatch" (i32.const 0)) (i32.const 22))
(assert_return (invoke $a "dispatch" (i32.const 1)) (i32.const 224))
(assert_trap (invoke $a "dispatch" (i32.const 2)) "indirect call type mismatch")
(assert_trap (invoke $a "dispatch" (i32.const 3)) "uninitialized element")
(assert_trap (invoke $a "dispatch" (i32.const 0x08000000)) "undefined element")
(assert_return (invoke $b "mixed" (v128.const i64x2 1 2) (i32.const -3) (f32.const 4))
  (f32.const 4) (v128.const i64x2 1 2) (i32.const -3))

;; The memory may move while its importer is in the middle of a function.
(module
  (import "a" "memory" (memory 1))
  (import "a" "grow" (func $grow))
  (func (export "f") (result i32)
    (i32.load8_u (i32.const 0)) (call $grow) (i32.add (i32.load (i32.const 0xc00000)))))
(assert_return (invoke "f") (i32.const 78))

;; Recursion through two instances ends as any other does.
(module $c
  (table (export "table") 1 funcref)
  (func (export "ping") (call_indirect (i32.const 0))))
(register "c" $c)
(module
  (import "c" "table" (table 1 funcref))
  (import "c" "ping" (func $ping))
  (elem (i32.const 0) $ping))
(assert_exhaustion (invoke $c "ping") "call stack exhausted")
(assert_return (invoke $a "dispatch" (i32.const 1)) (i32.const 224))
