;; Twins of cloning.c, and portable mode's own checks.
(module
  (memory (export "memory") 1)

  ;; check guarded scale -O2: #loops_cloned = 1; #loop_checks_removed = 1
  ;; check any scale -O2 --portable: #loops_cloned = 1; #loop_checks_removed = 3; #loop_polls_removed = 1
  (func $scale (export "scale") (param $n i32) (param $to i32) (param $from i32) (local $i i32) (local $offset i32)
    (block $done (loop $next
      (br_if $done (i32.ge_u (local.get $i) (local.get $n)))
      (if (i32.ge_u (local.get $i) (i32.const 6)) (then unreachable))
      (local.set $offset (i32.shl (local.get $i) (i32.const 2)))
      (i32.store (i32.add (local.get $to) (local.get $offset))
        (i32.mul (i32.load (i32.add (local.get $from) (local.get $offset))) (i32.const 7)))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next))))

  ;; Without a profile, the check is thought to save about a sixth of a cycle for each instruction.
  ;; check guarded stir -O2 clone-loops.min-per-call-ratio=30: #loops_cloned = 0; #loops_rejected_for_insufficient_benefit = 1
  ;; check any stir -O2 --portable clone-loops.min-per-call-ratio=300: #loops_cloned = 0; #loops_rejected_for_insufficient_benefit = 1
  ;; check any stir -O2 clone-loops.min-per-call-ratio=0: #loops_cloned = 1
  (func $stir (param $n i32) (param $length i32) (param $x i32) (result i32) (local $i i32)
    (loop $next
      (local.set $x (i32.add (i32.mul (i32.xor (local.get $x) (i32.shr_u (local.get $x) (i32.const 3))) (i32.const 77)) (i32.const 9)))
      (local.set $x (i32.add (i32.mul (i32.xor (local.get $x) (i32.shr_u (local.get $x) (i32.const 4))) (i32.const 77)) (i32.const 9)))
      (local.set $x (i32.add (i32.mul (i32.xor (local.get $x) (i32.shr_u (local.get $x) (i32.const 5))) (i32.const 77)) (i32.const 9)))
      (local.set $x (i32.add (i32.mul (i32.xor (local.get $x) (i32.shr_u (local.get $x) (i32.const 6))) (i32.const 77)) (i32.const 9)))
      (local.set $x (i32.add (i32.mul (i32.xor (local.get $x) (i32.shr_u (local.get $x) (i32.const 7))) (i32.const 77)) (i32.const 9)))
      (local.set $x (i32.add (i32.mul (i32.xor (local.get $x) (i32.shr_u (local.get $x) (i32.const 8))) (i32.const 77)) (i32.const 9)))
      (local.set $x (i32.add (i32.mul (i32.xor (local.get $x) (i32.shr_u (local.get $x) (i32.const 9))) (i32.const 77)) (i32.const 9)))
      (local.set $x (i32.add (i32.mul (i32.xor (local.get $x) (i32.shr_u (local.get $x) (i32.const 10))) (i32.const 77)) (i32.const 9)))
      (block $usual
        (br_if $usual (i32.and (local.get $x) (i32.const 0xf)))
        (if (i32.ge_u (local.get $i) (local.get $length)) (then unreachable))
        (local.set $x (i32.add (local.get $x) (i32.load8_u (local.get $i)))))
      (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $n))))
    (local.get $x))

  ;; It walks down, and ends on inequality.
  ;; check any shift_up -O2 --portable: #loops_cloned = 1; #loop_checks_removed = 2
  (func $shift_up (export "shift_up") (param $n i32) (param $to i32) (param $from i32)
    (block $done (loop $next
      (br_if $done (i32.eqz (local.get $n)))
      (i32.store8 (local.get $to) (i32.load8_u offset=1 (local.get $from)))
      (local.set $to (i32.sub (local.get $to) (i32.const 1)))
      (local.set $from (i32.sub (local.get $from) (i32.const 1)))
      (local.set $n (i32.sub (local.get $n) (i32.const 1)))
      (br $next))))

  ;; All guards are sure to hold, so there is no copy.
  ;; check any clear -O2 --portable: #loops_cloned = 0; #loop_checks_removed = 1
  (func $clear (local $i i32)
    (loop $next
      (i32.store (local.get $i) (i32.const 0))
      (br_if $next (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 4))) (i32.const 65536)))))

  ;; Control: one word more may not be there.
  ;; check any clear_more -O2 --portable: #loops_cloned = 1
  (func $clear_more (local $i i32)
    (loop $next
      (i32.store (local.get $i) (i32.const 0))
      (br_if $next (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 4))) (i32.const 65540)))))

  ;; The loads share a check, which holds after the call too. The last store's must not overtake the first store.
  ;; check any fields -O2 --portable inline=false: #checks_merged = 1; #checks_proved = 2
  (func $fields (export "fields") (param $n i32) (param $to i32) (param $from i32)
    (local.set $n (i32.add (i32.load (local.get $to)) (i32.load offset=4 (local.get $to))))
    (call $nothing)
    (i32.store (local.get $to) (i32.add (local.get $n) (i32.load (i32.const 65532))))
    (i32.store offset=8 (local.get $to) (local.get $from)))

  (func $nothing))
