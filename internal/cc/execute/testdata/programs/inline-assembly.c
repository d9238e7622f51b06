/* Inline assembly, with each kind of constraint. */
#include "check.h"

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
