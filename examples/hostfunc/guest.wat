(module
  (import "host" "log" (func $log (param $text i32) (param $length i32)))
  (memory 1)
  (data (i32.const 0) "computing a factorial")

  (func (export "factorial") (param $n i64) (result i64)
    (call $log (i32.const 0) (i32.const 21))
    (call $factorial (local.get $n)))

  (func $factorial (param $n i64) (result i64)
    (if (result i64) (i64.eqz (local.get $n))
      (then (i64.const 1))
      (else (i64.mul (local.get $n) (call $factorial (i64.sub (local.get $n) (i64.const 1))))))))
