;; Prints the file that its first argument names in its first mount.
;; If that fails, it exits with the error number.
(module
  (import "wasi_snapshot_preview1" "args_sizes_get" (func $args_sizes_get (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "args_get" (func $args_get (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "path_open" (func $path_open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_read" (func $fd_read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "proc_exit" (func $proc_exit (param i32)))

  ;; 0: a buffer's start and length; 8: a result; 12: the arguments' size; 16: their addresses; 1024: text.
  (memory (export "memory") 1)

  (func $check (param $errno i32)
    (if (local.get $errno) (then (call $proc_exit (local.get $errno)))))

  (func $open_argument (result i32) (local $name i32)
    (call $check (call $args_sizes_get (i32.const 8) (i32.const 12)))
    (call $check (call $args_get (i32.const 16) (i32.const 1024)))
    (local.set $name (i32.load (i32.const 20)))
    (call $check (call $path_open (i32.const 3) (i32.const 1) (local.get $name)
      (i32.sub (i32.add (i32.const 1023) (i32.load (i32.const 12))) (local.get $name))
      (i32.const 0) (i64.const 2) (i64.const 0) (i32.const 0) (i32.const 8)))
    (i32.load (i32.const 8)))

  (func (export "_start") (local $fd i32)
    (local.set $fd (call $open_argument))
    (i32.store (i32.const 0) (i32.const 1024))
    (loop $copy
      (i32.store (i32.const 4) (i32.const 4096))
      (call $check (call $fd_read (local.get $fd) (i32.const 0) (i32.const 1) (i32.const 4)))
      (call $check (call $fd_write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8)))
      (br_if $copy (i32.load (i32.const 4))))))
