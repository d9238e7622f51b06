/* Inline assembly, with each kind of constraint. */
#include "check.h"

#ifdef __aarch64__
typedef int lanes __attribute__((vector_size(16)));

__attribute__((noinline)) static void clobber(void) {
    __asm__ volatile("mov x30, #0; mov x19, #0; movi v8.16b, #1" ::: "x30", "x19", "v8");
}

int main(void) {
    volatile long seed = 0x1234;
    long x = seed, high;
    __asm__("add %[x], %[x], %[n]" : [x] "+r"(x) : [n] "rI"(5));
    __asm__("umulh %0, %1, %x2" : "=r"(high) : "0"(x << 50), "r"(x));
    __asm__("and %0, %0, %1" : "+r"(high) : "L"(0xff0ul));
    printf("%lx %lx\n", x, high);

    int in_memory = 3, copy;
    __asm__("ldr %w1, %0; add %w1, %w1, %w2; str %w1, %0" : "+Q"(in_memory), "=&r"(copy) : "r"(in_memory));
    signed char narrow;
    __asm__("mov %w0, #0x1ff" : "=r"(narrow));
    _Bool below;
    __asm__("cmp %1, %2" : "=@cclo"(below) : "r"(high), "r"(x));
    __asm__("add %w0, %w0, %w1" : "+r"(copy) : "rZ"(0));
    printf("%d %d %d %d\n", in_memory, copy, narrow, below);

    double real = seed;
    lanes v = {1, 2, 3, 4}, loaded;
    __asm__("fsqrt %d0, %d0" : "+w"(real));
    __asm__("ld1 {%0.4s}, [%1]\n\tadd %0.4s, %0.4s, %0.4s" : "=w"(loaded) : "r"(&v), "m"(v));
    register long named __asm__("x10") = x;
    __asm__("b 1f; brk #0; 1: add %0, x10, #1" : "=r"(x) : "r"(named));
    clobber();
    __asm__("nop");
    printf("%a %d %lx\n", real, loaded[3], x);
    return 0;
}
#else
int main(void) {
    volatile long seed = 0x1234;
    long x = seed, low, high;
    __asm__("addq %[n], %[x]" : [x] "+r"(x) : [n] "ir"(5));
    __asm__("mulq %3" : "=a"(low), "=d"(high) : "0"(x << 50), "rm"(x) : "cc");
    printf("%lx %lx %lx\n", x, low, high);

    int in_memory = 3, copy;
    __asm__("incl %0; movl %0, %1; addl %2, %1" : "+m"(in_memory), "=&r"(copy) : "r"(in_memory));
    unsigned short swapped = x;
    __asm__("xchgb %b0, %h0" : "+Q"(swapped));
    signed char narrow;
    __asm__("movl $0x1ff, %k0" : "=r"(narrow));
    _Bool below;
    __asm__("cmpq %2, %1" : "=@ccb"(below) : "r"(x), "r"(low));
    printf("%d %d %x %d %d\n", in_memory, copy, swapped, narrow, below);

    double real = seed;
    float bits = 1;
    __asm__("sqrtsd %0, %0" : "+x"(real));
    __asm__("incl %0" : "+r"(bits));
    register long named __asm__("r10") = x;
    __asm__("leaq 1(%%r10), %0" : "=r"(x) : "r"(named));
    __asm__ volatile("nop" ::: "memory", "rbx");
    __asm__("nop");
    printf("%a %a %lx\n", real, bits, x);
    return 0;
}
#endif
