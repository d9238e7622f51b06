;; What portable code spends on bounds checks and polls.
(module
  (memory 1)

  ;; A check is one comparison, and the base of the memory stays in a register.
  ;; check any near -O2 --portable: #checks_narrowed = 1
  ;; check amd64 near -O2 --portable: ^cmp edi, dword ptr \[r15 = 1; ^lea = 0; \[r13 \+ rdi \+ 252\] = 1; qword ptr \[r15 = 0
  ;; check amd64 near -O2 --portable narrow-checks=false: qword ptr \[r15 \+ 8\] = 1
  (func $near (param $p i32) (result i32) (i32.load offset=252 (local.get $p)))

  ;; Control: this end is past the table. A CPU without i64 still does without a carry.
  ;; check wide far -O2 --portable: #checks_narrowed = 0
  ;; check arm far -O2: #checks_narrowed = 1; ^cmphs = 1; ^adc = 0
  (func $far (param $p i32) (result i32) (i32.load offset=253 (local.get $p)))

  ;; The first check shows that the sum does not wrap.
  ;; check amd64 summed -O2 --portable: #checks_proved = 1; ^lea = 0; \[r13 \+ rdi \+ 8\] = 1
  (func $summed (param $p i32) (result i32)
    (i32.mul (i32.load offset=12 (local.get $p)) (i32.load (i32.add (local.get $p) (i32.const 8)))))

  ;; Control: here it may, in a memory of 4 GiB.
  ;; check any wrapping -O2 --portable: #checks_narrowed = 2; #offsets_folded = 0
  (func $wrapping (param $p i32) (result i32)
    (i32.mul (i32.load (local.get $p)) (i32.load (i32.add (local.get $p) (i32.const 4)))))

  ;; The way that calls nothing does not poll.
  ;; check any sometimes -O2 --portable inline=false: #entry_polls_sunk = 1
  ;; check amd64 sometimes -O2 --portable inline=false: ^cmp qword ptr \[r14 = 1
  (func $sometimes (param $n i32)
    (if (local.get $n) (then (call $sometimes (i32.const 0)) (call $always))))

  ;; The loop's poll precedes the call.
  ;; check amd64 looping -O2 --portable inline=false rotate-loops=false: ^cmp qword ptr \[r14 = 1
  ;; check amd64 looping -O2 --portable inline=false rotate-loops=false sink-polls=false: ^cmp qword ptr \[r14 = 2
  (func $looping (loop $next (call $always) (br $next)))

  ;; Control.
  ;; check any always -O2 --portable inline=false: #entry_polls_sunk = 0
  (func $always (call $always)))
