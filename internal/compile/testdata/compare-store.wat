;; A compare that is stored as a byte needs no zeros above that byte.
(module
  (memory (export "memory") 1)
  (func $observe (param i32))

  ;; check amd64 store_to_local: ^setg = 1; ^(movzx|xor) = 0; ^mov byte ptr = 1
  ;; check arm64 store_to_local: ^cset = 1; ^(and|uxt) = 0; ^strb = 1
  ;; check riscv64,loong64 store_to_local -O2: ^slt = 1; ^and = 0; ^(sb|stx?.b) = 1
  ;; check arm store_to_local: ^movgt = 1; ^(and|uxt) = 0; ^strb = 1
  (func $store_to_local (export "store_to_local") (param $state i32) (param $x i32) (param $y i32)
    (call $observe (local.get $state))
    (i32.store8 (local.get $state) (i32.gt_s (local.get $x) (local.get $y)))
    (call $observe (local.get $state)))

  ;; check amd64 store_through_pointer: ^setg = 1; ^(movzx|xor) = 0; ^mov byte ptr = 1
  ;; check amd64 store_through_pointer narrow-compares=false: ^(movzx|xor) = 1
  ;; check arm store_through_pointer: ^movgt = 1; ^(and|uxt) = 0; ^strb = 1
  ;; check arm64 store_through_pointer: ^cset = 1; ^(and|uxt) = 0; ^strb = 1
  ;; check riscv64 store_through_pointer: ^slt = 1; ^and = 0; ^sb = 1
  ;; check loong64 store_through_pointer: ^slt = 1; ^and = 0; ^stx.b = 1
  (func $store_through_pointer (export "store_through_pointer") (param $state i32) (param $x i32) (param $y i32)
    (i32.store8 (local.get $state) (i32.gt_s (local.get $x) (local.get $y))))

  ;; Controls: more than a byte is read, so the rest is zeroed before the compare.
  ;; check amd64 return_as_int: ^setg = 1; ^xor = 1; ^movzx = 0
  ;; check arm64,riscv64,loong64 return_as_int: ^(cset|slt) = 1; ^(and|uxt) = 0
  ;; check arm return_as_int: ^mov r\d+, #0 = 1; ^movgt = 1
  (func $return_as_int (export "return_as_int") (param $x i32) (param $y i32) (result i32)
    (i32.gt_s (local.get $x) (local.get $y)))

  ;; check amd64 store_as_int: ^setg = 1; ^xor = 1
  (func $store_as_int (export "store_as_int") (param $state i32) (param $x i32) (param $y i32)
    (i32.store (local.get $state) (i32.gt_s (local.get $x) (local.get $y)))))
