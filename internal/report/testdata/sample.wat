(module
  (memory 1)
  ;; The name would run a script in a page that took it for markup.
  (func (export "</script><img src=x onerror=\"document.title='hacked'\">|`\1b[2J")
    (param $n i32) (param $by i32) (result i32) (local $sum i32)
    (loop $again
      (local.set $sum (i32.add (local.get $sum)
        (i32.shl (i32.load (local.get $n)) (i32.and (local.get $by) (i32.const 31)))))
      (br_if $again (local.tee $n (i32.sub (local.get $n) (i32.const 4)))))
    (call $half (local.get $sum)))
  (func $half (param i32) (result i32) (i32.div_s (local.get 0) (i32.const 2)))
  (func $flag (param i32 i32) (i32.store8 (local.get 0) (i32.lt_s (local.get 1) (i32.const 5)))))
