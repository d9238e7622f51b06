#include <stdio.h>

#ifdef __aarch64__
#define ADD "add %w0, %w0, %w1"
#define NEGATE "neg %w0, %w0"
#else
#define ADD "addl %1, %0"
#define NEGATE "negl %0"
#endif

// The assembler decides how long this function is.
__attribute__((noinline)) int shifted(int a, int b) {
    int sum = a;
    __asm__ volatile(".rept 300; nop; .endr; " ADD : "+r"(sum) : "r"(b));
    puts("added");
    //> print sum => 12
    //> backtrace => in main
    __asm__ volatile(NEGATE : "+r"(sum));
    puts("negated");
    //> print sum => -12
    //> print b => 11
    return sum + b;
}

int main(int argc, char **argv) { return shifted(argc, argc + 10) != -1; }
