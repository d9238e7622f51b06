;; Every random module grows from this one, so that its memory can be read.
(module (memory (export "memory") 16 17))
