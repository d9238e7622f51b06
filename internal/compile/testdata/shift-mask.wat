;; A shift counts modulo its width, so a mask that covers the width is redundant.
(module
  ;; check wide shared_count: ^and = 0
  ;; check any shared_count strip-shift-masks=false: ^and = 1
  ;; 32-bit Arm reads the low byte of a count, so there one mask comes back.
  ;; check arm shared_count: ^and = 1; #shift_counts_masked = 1
  (func $shared_count (export "shared_count") (param $a i32) (param $b i32) (param $n i32) (result i32)
    (i32.xor
      (i32.shr_u (local.get $a) (local.tee $n (i32.and (local.get $n) (i32.const 31))))
      (i32.shl (local.get $b) (local.get $n))))

  ;; check wide mask_on_the_left: ^and = 0
  ;; check arm mask_on_the_left -O2: ^and = 1; ^(cmp|tst|bic) = 0
  (func $mask_on_the_left (export "mask_on_the_left") (param $a i64) (param $b i64) (param $n i32) (result i64)
    (i64.add
      (i64.shr_u (local.get $a) (i64.extend_i32_u (i32.and (i32.const 63) (local.get $n))))
      (i64.shl (local.get $b) (i64.extend_i32_u (i32.and (i32.const 63) (local.get $n))))))

  ;; Both spellings get one value number, so the result is the constant 0.
  ;; check any masked_and_unmasked -O2: ^(shl|lsl|sll) = 0; . = 2
  (func $masked_and_unmasked (export "masked_and_unmasked") (param $a i32) (param $n i32) (result i32)
    (i32.xor
      (i32.shl (local.get $a) (i32.and (local.get $n) (i32.const 31)))
      (i32.shl (local.get $a) (local.get $n))))

  ;; check amd64 rotate: ^ro[lr] = 1; ^(and|or|neg|sh[lr]) = 0
  ;; check arm,arm64 rotate: ^ror = 1; ^(neg|rsb) = 1; ^(and|orr|ls[lr]) = 0
  ;; check loong64 rotate: ^rotr = 1; ^sub = 1; ^(and|or|s[lr]l) = 0
  ;; check riscv64 rotate: ^(rolw|or) = 1; ^and = 0
  ;; check riscv64+zba+zbb rotate: ^rolw = 1; . = 2
  (func $rotate (export "rotate") (param $a i32) (param $n i32) (result i32)
    (i32.or
      (i32.shl (local.get $a) (i32.and (local.get $n) (i32.const 31)))
      (i32.shr_u (local.get $a) (i32.and (i32.sub (i32.const 0) (local.get $n)) (i32.const 31)))))

  ;; Controls: these masks do not cover the width, so they stay.
  ;; check any narrow_mask: ^and = 1
  ;; check arm narrow_mask: ^and = 1; #shift_counts_masked = 0
  (func $narrow_mask (export "narrow_mask") (param $a i32) (param $n i32) (result i32)
    (i32.shl (local.get $a) (i32.and (local.get $n) (i32.const 15))))

  ;; check wide mask_of_a_narrower_type: ^and = 1
  ;; check arm mask_of_a_narrower_type -O2: ^and = 1; ^and .*#31 = 1
  (func $mask_of_a_narrower_type (export "mask_of_a_narrower_type") (param $a i64) (param $n i32) (result i64)
    (i64.shl (local.get $a) (i64.extend_i32_u (i32.and (local.get $n) (i32.const 31))))))
