;; Each way of trapping lies two inlined calls deep.
(module
  (memory 1)
  (table 1 funcref)
  (type $none (func))

  (func $peek (param i32) (result i32) (i32.load (local.get 0)))
  (func $divide (param i32) (result i32) (i32.div_u (i32.const 7) (local.get 0)))
  (func $refuse (param i32) (result i32) (if (local.get 0) (then unreachable)) (i32.const 1))
  (func $dispatch (param i32) (result i32) (if (local.get 0) (then (call_indirect (type $none) (i32.const 0)))) (i32.const 2))

  (func $peek_more (param i32) (result i32) (i32.add (local.get 0) (call $peek (local.get 0))))
  (func $divide_more (param i32) (result i32) (i32.add (local.get 0) (call $divide (local.get 0))))
  (func $refuse_more (param i32) (result i32) (i32.add (local.get 0) (call $refuse (local.get 0))))

  ;; check any chain -O2: #calls_inlined = 4
  ;; check any chain -O2 inline=false: #calls_inlined = 0
  (func $chain (export "chain") (param $address i32) (param $divisor i32) (param $fails i32) (param $calls i32) (result i32)
    (local $sum i32)
    (loop $next
      (local.set $sum (i32.add (local.get $sum) (call $peek_more (local.get $address))))
      (local.set $sum (i32.add (local.get $sum) (call $divide_more (local.get $divisor))))
      (local.set $sum (i32.add (local.get $sum) (call $refuse_more (local.get $fails))))
      (local.set $sum (i32.add (local.get $sum) (call $dispatch (local.get $calls))))
      (br_if $next (i32.lt_u (local.get $sum) (i32.const 1000))))
    (i32.div_u (local.get $sum) (i32.sub (local.get $divisor) (i32.const 1))))

  ;; It traps both before and after it has built its frame.
  ;; check amd64 late -O2: #frames_delayed = 1
  (func $late (param $divisor i32) (param $calls i32) (result i32)
    (if (i32.lt_u (call $divide (local.get $divisor)) (local.get $calls)) (then
      (return (call $divide (i32.sub (call $busy (i32.const 0)) (local.get $calls))))))
    (i32.const 0))
  (func $early (export "early") (param i32 i32) (result i32) (call $late (local.get 0) (local.get 1)))

  ;; Outside a loop, a callee that makes calls of its own is not worth it.
  ;; check any once -O2: #calls_inlined = 0
  (func $once (param i32) (result i32) (call $busy (local.get 0)))
  (func $busy (param i32) (result i32) (call $dispatch (i32.sub (call $dispatch (local.get 0)) (i32.const 2)))))
