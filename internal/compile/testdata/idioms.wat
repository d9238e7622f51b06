;; What WebAssembly has no instruction for.
(module
  (memory 1)

  ;; The long multiplication of compiler-rt's __multi3.
  ;; check any long_product -O2: #wide_products_recognized = 1
  ;; check amd64 long_product -O2: mul = 1; ^shr = 0
  (func $long_product (param $x i64) (param $y i64) (result i64 i64) (local $low i64) (local $t i64) (local $u i64)
    (local.set $low (i64.mul (i64.and (local.get $x) (i64.const 0xffffffff)) (i64.and (local.get $y) (i64.const 0xffffffff))))
    (local.set $t (i64.add (i64.shr_u (local.get $low) (i64.const 32))
      (i64.mul (i64.shr_u (local.get $x) (i64.const 32)) (i64.and (local.get $y) (i64.const 0xffffffff)))))
    (local.set $u (i64.add (i64.and (local.get $t) (i64.const 0xffffffff))
      (i64.mul (i64.and (local.get $x) (i64.const 0xffffffff)) (i64.shr_u (local.get $y) (i64.const 32)))))
    (i64.or (i64.shl (local.get $u) (i64.const 32)) (i64.and (local.get $low) (i64.const 0xffffffff)))
    (i64.mul (i64.shr_u (local.get $x) (i64.const 32)) (i64.shr_u (local.get $y) (i64.const 32)))
    (i64.add (i64.shr_u (local.get $t) (i64.const 32)))
    (i64.add (i64.shr_u (local.get $u) (i64.const 32))))

  ;; This one loses the carry out of its middle sum, so it is no product.
  ;; check any lost_carry -O2: #wide_products_recognized = 0
  (func $lost_carry (param $x i64) (param $y i64) (result i64)
    (i64.mul (i64.shr_u (local.get $x) (i64.const 32)) (i64.and (local.get $y) (i64.const 0xffffffff)))
    (i64.add (i64.mul (i64.and (local.get $x) (i64.const 0xffffffff)) (i64.shr_u (local.get $y) (i64.const 32))))
    (i64.shr_u (i64.mul (i64.and (local.get $x) (i64.const 0xffffffff)) (i64.and (local.get $y) (i64.const 0xffffffff))) (i64.const 32))
    (i64.shr_u (i64.add) (i64.const 32))
    (i64.add (i64.mul (i64.shr_u (local.get $x) (i64.const 32)) (i64.shr_u (local.get $y) (i64.const 32))))
    (i64.add (local.get $x)))

  ;; Go's bits.Add64.
  ;; check any carry -O2: #carries_recognized = 1
  ;; check amd64 carry -O2: ^adc = 1; ^set = 0
  (func $carry (param $x i64) (param $y i64) (param $high i64) (result i64)
    (i64.and (local.get $x) (local.get $y))
    (i64.and (i64.or (local.get $x) (local.get $y)) (i64.xor (i64.add (local.get $x) (local.get $y)) (i64.const -1)))
    (i64.add (i64.shr_u (i64.or) (i64.const 63)) (local.get $high)))

  ;; check amd64 borrow -O2: ^sbb = 1; ^set = 0
  (func $borrow (param $x i32) (param $y i32) (param $a i32) (param $b i32) (result i32)
    (i32.sub (i32.sub (local.get $a) (local.get $b)) (i32.lt_u (local.get $x) (local.get $y))))

  ;; The sum itself sets the flag.
  ;; check amd64 add_pairs -O2: ^add = 1; ^adc = 1; ^(cmp|lea) = 0
  (func $add_pairs (param $a i64) (param $b i64) (param $c i64) (param $d i64) (result i64 i64)
    (local.tee $a (i64.add (local.get $a) (local.get $c)))
    (i64.add (i64.add (local.get $b) (local.get $d)) (i64.extend_i32_u (i64.lt_u (local.get $a) (local.get $c)))))

  ;; check amd64 times_ten -O2: ^lea = 1; mul = 0
  (func $times_ten (param $x i32) (result i32) (i32.mul (local.get $x) (i32.const 10)))

  ;; check any pair -O2: #loads_split = 1; #loads_forwarded = 2
  (func $pair (param $p i32) (param $x i32) (param $y i32) (result i64)
    (i32.store offset=8 (local.get $p) (local.get $x))
    (i32.store offset=12 (local.get $p) (local.get $y))
    (i64.load (i32.add (local.get $p) (i32.const 8))))

  ;; If the sum wraps, the store succeeds and the load traps. So the load stays, although its value is known.
  ;; check amd64 wrapping -O2: #loads_forwarded = 1; ^mov \w+, dword ptr = 1
  (func $wrapping (param $p i32) (param $x i32) (result i32)
    (i32.store (i32.add (local.get $p) (i32.const 8)) (local.get $x))
    (i32.load offset=8 (local.get $p))))
