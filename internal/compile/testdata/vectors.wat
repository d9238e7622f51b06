;; Loops in the shapes that LLVM gives them. Each takes a count and two addresses, and returns an i32.
(module
  (memory (export "memory") 1)

  ;; Unrolled by two, with pointers that step and a test for inequality.
  ;; check amd64 unrolled -O2: #loops_vectorized = 1; #loops_rerolled = 1; mulps = 3
  ;; check arm64 unrolled -O2: #loops_vectorized = 1; ^fmul v = 1
  ;; check amd64 unrolled -O2 --portable: #loops_vectorized = 1; #loop_checks_removed = 4
  ;; check riscv64 unrolled -O2: #loops_vectorized = 0
  ;; check any unrolled -O2 vectorize-loops=false: #loops_vectorized = 0
  ;; check any unrolled -O2 vectorize-loops.size-limit=5: #loops_vectorized = 0
  ;; check any unrolled -O2 vectorize-loops.min-speedup=10000: #loops_vectorized = 0
  ;; check any unrolled -O2 vectorize-loops.min-percent=10000: #loops_vectorized = 0
  (func $unrolled (export "unrolled") (param $n i32) (param $to i32) (param $from i32) (result i32)
    (loop $next
      (f32.store (local.get $to) (f32.mul (f32.convert_i32_s (i32.load (local.get $from))) (f32.const 3)))
      (f32.store (i32.add (local.get $to) (i32.const 4)) (f32.mul (f32.convert_i32_s (i32.load offset=4 (local.get $from))) (f32.const 3)))
      (local.set $to (i32.add (local.get $to) (i32.const 8)))
      (local.set $from (i32.add (local.get $from) (i32.const 8)))
      (br_if $next (local.tee $n (i32.add (local.get $n) (i32.const -1)))))
    (local.get $to))

  ;; check amd64 downward -O2: #loops_vectorized = 1
  (func $downward (export "downward") (param $n i32) (param $to i32) (param $from i32) (result i32)
    (loop $next
      (i32.store16 (local.get $to) (i32.add (i32.load8_s offset=2 (local.get $from)) (local.get $n)))
      (local.set $to (i32.add (local.get $to) (i32.const -2)))
      (local.set $from (i32.add (local.get $from) (i32.const -1)))
      (br_if $next (local.tee $n (i32.add (local.get $n) (i32.const -1)))))
    (local.get $from))

  ;; The bytes stay bytes, and are widened only to be summed.
  ;; check amd64 distance -O2: #loops_vectorized = 1; pmovzx|punpck = 0
  (func $distance (export "distance") (param $n i32) (param $x i32) (param $y i32) (result i32) (local $i i32) (local $d i32) (local $sum i32)
    (loop $next
      (local.set $d (i32.sub (i32.load8_u (i32.add (local.get $x) (local.get $i))) (i32.load8_u (i32.add (local.get $y) (local.get $i)))))
      (local.set $sum (i32.add (local.get $sum) (select (i32.sub (i32.const 0) (local.get $d)) (local.get $d) (i32.lt_s (local.get $d) (i32.const 0)))))
      (br_if $next (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
    (local.get $sum))

  ;; A store under a condition, which also leaves every second byte alone.
  ;; check amd64 sparse -O2: #loops_vectorized = 1
  (func $sparse (export "sparse") (param $n i32) (param $to i32) (param $from i32) (result i32)
    (loop $next
      (if (i32.lt_u (i32.load8_u (local.get $from)) (i32.const 99)) (then (i32.store8 (local.get $to) (i32.const 7))))
      (local.set $to (i32.add (local.get $to) (i32.const 2)))
      (local.set $from (i32.add (local.get $from) (i32.const 1)))
      (br_if $next (local.tee $n (i32.add (local.get $n) (i32.const -1)))))
    (local.get $to))

  ;; The invariant may lie in the array, and change.
  ;; check amd64 relax -O2: #loops_vectorized = 1
  (func $relax (export "relax") (param $n i32) (param $to i32) (param $fixed i32) (result i32)
    (loop $next
      (i32.store (local.get $to) (i32.or (i32.load (local.get $to)) (i32.shr_u (i32.load (local.get $fixed)) (i32.const 31))))
      (local.set $to (i32.add (local.get $to) (i32.const 4)))
      (br_if $next (local.tee $n (i32.add (local.get $n) (i32.const -1)))))
    (local.get $to))

  ;; check amd64 search -O2: #loops_vectorized = 1; pmovmskb = 1
  (func $search (export "search") (param $n i32) (param $x i32) (param $y i32) (result i32) (local $i i32)
    (loop $next
      (if (i32.ne (i32.load8_u (i32.add (local.get $x) (local.get $i))) (i32.load8_u (i32.add (local.get $y) (local.get $i)))) (then (return (local.get $i))))
      (br_if $next (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
    (i32.const -1))

  ;; The conversion cannot trap behind its test. Control: without the test it can.
  ;; check amd64 convert -O2: #loops_vectorized = 1
  (func $convert (export "convert") (param $n i32) (param $to i32) (param $from i32) (result i32) (local $x f32)
    (loop $next
      (i32.store (local.get $to)
        (if (result i32) (f32.lt (f32.abs (local.tee $x (f32.load (local.get $from)))) (f32.const 0x1p31))
          (then (i32.trunc_f32_s (local.get $x)))
          (else (i32.const 0x80000000))))
      (local.set $to (i32.add (local.get $to) (i32.const 4)))
      (local.set $from (i32.add (local.get $from) (i32.const 4)))
      (br_if $next (local.tee $n (i32.add (local.get $n) (i32.const -1)))))
    (local.get $to))

  ;; check any convert_or_trap -O2: #loops_vectorized = 0
  (func $convert_or_trap (export "convert_or_trap") (param $n i32) (param $to i32) (param $from i32) (result i32)
    (loop $next
      (i32.store (local.get $to) (i32.trunc_f32_s (f32.load (local.get $from))))
      (local.set $to (i32.add (local.get $to) (i32.const 4)))
      (local.set $from (i32.add (local.get $from) (i32.const 4)))
      (br_if $next (local.tee $n (i32.add (local.get $n) (i32.const -1)))))
    (local.get $to))

  ;; It keeps what it has loaded for the next iteration. The first such value need not be what lies in memory.
  ;; check amd64 differences -O2: #loops_vectorized = 1
  (func $differences (export "differences") (param $n i32) (param $to i32) (param $from i32) (result i32) (local $before i32) (local $now i32)
    (local.set $before (i32.add (i32.load (i32.add (local.get $from) (i32.const -4))) (i32.eqz (i32.and (local.get $n) (i32.const 7)))))
    (loop $next
      (i32.store (local.get $to) (i32.sub (local.tee $now (i32.load (local.get $from))) (local.get $before)))
      (local.set $before (local.get $now))
      (local.set $to (i32.add (local.get $to) (i32.const 4)))
      (local.set $from (i32.add (local.get $from) (i32.const 4)))
      (br_if $next (local.tee $n (i32.add (local.get $n) (i32.const -1)))))
    (local.get $to))

  ;; check arm64 widened -O2: #loops_widened = 0
  (func $widened (export "widened") (param $n i32) (param $to i32) (param $from i32) (result i32) (local $sum v128)
    (loop $next
      (local.set $sum (i32x4.add (local.get $sum) (v128.load (local.get $from))))
      (v128.store (local.get $to) (i8x16.narrow_i16x8_u (v128.load (local.get $from)) (v128.load (local.get $to))))
      (local.set $to (i32.add (local.get $to) (i32.const 16)))
      (local.set $from (i32.add (local.get $from) (i32.const 16)))
      (br_if $next (local.tee $n (i32.add (local.get $n) (i32.const -1)))))
    (i32x4.extract_lane 1 (local.get $sum)))

  ;; Controls: floats are summed in order, and an iteration needs what the one before has stored.
  ;; check any float_sum -O2: #loops_vectorized = 0
  (func $float_sum (param $n i32) (param $x i32) (result f32) (local $sum f32)
    (loop $next
      (local.set $sum (f32.add (local.get $sum) (f32.load (local.get $x))))
      (local.set $x (i32.add (local.get $x) (i32.const 4)))
      (br_if $next (local.tee $n (i32.add (local.get $n) (i32.const -1)))))
    (local.get $sum))

  ;; check any prefix_sums -O2: #loops_vectorized = 0
  (func $prefix_sums (param $n i32) (param $x i32)
    (loop $next
      (i32.store offset=4 (local.get $x) (i32.add (i32.load (local.get $x)) (i32.load offset=4 (local.get $x))))
      (local.set $x (i32.add (local.get $x) (i32.const 4)))
      (br_if $next (local.tee $n (i32.add (local.get $n) (i32.const -1)))))))
