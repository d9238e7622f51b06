(module
  (import "host" "next" (func $host_next (param i32) (result i32)))
  (memory (export "memory") 1)

  ;; Returns x + 1, by way of memory, so that a new instance pays for its first page.
  (func (export "next") (param $x i32) (result i32)
    (i32.store (i32.const 0) (local.get $x))
    (i32.add (i32.load (i32.const 0)) (i32.const 1)))

  ;; Counts to n by calling the host.
  (func (export "count") (param $n i32) (result i32) (local $x i32)
    (loop $again
      (local.set $x (call $host_next (local.get $x)))
      (br_if $again (i32.lt_u (local.get $x) (local.get $n))))
    (local.get $x)))
