;; What x86-64 selection, allocation and layout make of common shapes.
(module
  (memory 1)
  (func $elsewhere)

  ;; check amd64 update_in_place: ^add dword ptr \[r14 \+ rdi \+ 8\], 1 = 1; . = 2
  (func $update_in_place (param $p i32)
    (i32.store offset=8 (local.get $p) (i32.add (i32.load offset=8 (local.get $p)) (i32.const 1))))

  ;; A load does not pass a store to become a memory operand.
  ;; check amd64 load_before_store: ^add .*ptr = 0
  (func $load_before_store (param $p i32) (param $q i32) (result i32) (local $old i32)
    (local.set $old (i32.load (local.get $p)))
    (i32.store (local.get $q) (i32.const 0))
    (i32.add (local.get $old) (local.get $q)))

  ;; check amd64 scaled_sum -O2: ^lea eax, \[rdi \+ rsi\*4 \+ 12\] = 1; . = 2
  (func $scaled_sum (param $base i32) (param $i i32) (result i32)
    (i32.add (i32.add (local.get $base) (i32.shl (local.get $i) (i32.const 2))) (i32.const 12)))

  ;; check amd64 minimum: ^cmov = 1; ^(j|set) = 0
  (func $minimum (param $x i32) (param $y i32) (result i32)
    (select (local.get $x) (local.get $y) (i32.lt_s (local.get $x) (local.get $y))))

  ;; check amd64 float_maximum: ^v?maxss = 1; ^(j|v?ucomi) = 0
  (func $float_maximum (param $x f32) (param $y f32) (result f32)
    (select (local.get $x) (local.get $y) (f32.gt (local.get $x) (local.get $y))))

  ;; The loop's variables are never copied, and the subtraction sets the flags for its branch.
  ;; check amd64 count_down -O2 vectorize-loops=false: ^(cmp|test|set|jmp) = 0; ^j = 1; ^mov = 0
  (func $count_down (param $p i32) (param $n i32) (result i32) (local $sum i32)
    (loop $again
      (local.set $sum (i32.add (local.get $sum) (i32.load (local.get $p))))
      (local.set $p (i32.add (local.get $p) (i32.const 4)))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))
    (local.get $sum))

  ;; A value that lives across calls in a loop has a callee-saved register.
  ;; check amd64 across_calls -O2 inline=false: ^push = 1; \[rsp = 0
  (func $across_calls (param $n i32)
    (loop $again
      (call $elsewhere)
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 1))))))

  ;; The mask shows that the index is within the table.
  ;; check amd64 masked_switch -O2 lower-switches=false: ^jmp r = 1; ^cmp = 0
  (func $masked_switch (param $n i32) (result i32)
    (block (block (block (block (br_table 0 1 2 3 0 (i32.and (local.get $n) (i32.const 3))))
      (return (i32.const 7))) (return (i32.const 11))) (return (i32.const 13)))
    (i32.const 17))

  ;; Each handler ends in a copy of it.
  ;; check amd64 interpret -O2: ^jmp r = 8
  ;; check amd64 interpret -O2 emit.dispatch-tail-limit=0: ^jmp r = 1
  (func $interpret (param $pc i32) (result i32) (local $x i32)
    (loop $next
      (block (block (block (block (block (block (block (block
        (br_table 0 1 2 3 4 5 6 7 (i32.load8_u (local.tee $pc (i32.add (local.get $pc) (i32.const 1))))))
        (local.set $x (i32.add (local.get $x) (i32.const 1))) (br $next))
        (local.set $x (i32.mul (local.get $x) (i32.const 7))) (br $next))
        (local.set $x (i32.clz (local.get $x))) (br $next))
        (local.set $x (i32.ctz (local.get $x))) (br $next))
        (local.set $x (i32.load (local.get $x))) (br $next))
        (i32.store (local.get $x) (local.get $pc)) (br $next))
        (local.set $pc (local.get $x)) (br $next)))
    (local.get $x))

  ;; check amd64 divide_by_ten -O2: div = 0; ^imul = 1
  (func $divide_by_ten (param $n i32) (result i32) (i32.div_u (local.get $n) (i32.const 10))))
