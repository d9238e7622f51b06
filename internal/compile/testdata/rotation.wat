;; Twins of rotation.c, with the test at the top of each loop.
(module
  (memory (export "memory") 1)

  ;; check any max_array -O2: #loops_rotated = 1
  ;; check amd64 max_array -O2 vectorize-loops=false: ^j = 2; maxss .*ptr = 1
  ;; check any max_array -O2 rotate-loops=false: #loops_rotated = 0
  ;; check any max_array -O2 --portable: #loops_cloned = 1; #loop_checks_removed = 2; #loop_polls_removed = 1
  (func $max_array (export "max_array") (param $n i32) (param $x i32) (param $y i32) (local $a f32) (local $b f32)
    (block $done (loop $next
      (br_if $done (i32.eqz (local.get $n)))
      (local.set $a (f32.load (local.get $x)))
      (local.set $b (f32.load (local.get $y)))
      (f32.store (local.get $x) (select (local.get $a) (local.get $b) (f32.gt (local.get $a) (local.get $b))))
      (local.set $x (i32.add (local.get $x) (i32.const 4)))
      (local.set $y (i32.add (local.get $y) (i32.const 4)))
      (local.set $n (i32.sub (local.get $n) (i32.const 1)))
      (br $next))))

  ;; A store may hit part of the word that is loaded, so there is an overlap test.
  ;; check guarded broadcast -O2: #loops_rotated = 1; #loops_cloned = 1; #loads_hoisted_behind_guards = 1; #invariants_hoisted = 0
  ;; Portable code is cloned twice, so that an overlap does not bring the bounds checks back.
  ;; check any broadcast -O2 --portable: #loops_rotated = 1; #loops_cloned = 2; #loop_checks_removed = 2; #loads_hoisted_behind_guards = 1
  ;; check any broadcast -O2 --portable clone-again=false: #loops_cloned = 1; #loads_hoisted_behind_guards = 0
  ;; A CPU without indexed addresses hoists the load's address from the other copies.
  ;; check riscv64 broadcast -O2: #invariants_hoisted = 4
  ;; check riscv64 broadcast -O2 hoist-addresses=false: #invariants_hoisted = 2
  (func $broadcast (export "broadcast") (param $n i32) (param $dst i32) (param $src i32) (local $i i32)
    (block $done (loop $next
      (br_if $done (i32.ge_s (local.get $i) (local.get $n)))
      (i32.store (i32.add (local.get $dst) (i32.shl (local.get $i) (i32.const 2))) (i32.load (local.get $src)))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next))))

  ;; check guarded add_first -O2: #loops_cloned = 1; #loads_hoisted_behind_guards = 1
  ;; check any add_first -O2 --portable: #loops_rotated = 1; #loops_cloned = 2; #loads_hoisted_behind_guards = 1
  (func $add_first (export "add_first") (param $n i32) (param $dst i32) (param $src i32) (local $i i32) (local $at i32)
    (block $done (loop $next
      (br_if $done (i32.ge_s (local.get $i) (local.get $n)))
      (local.set $at (i32.add (local.get $dst) (i32.shl (local.get $i) (i32.const 2))))
      (i32.store (local.get $at) (i32.add (i32.load (local.get $at)) (i32.load (local.get $src))))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next)))))
