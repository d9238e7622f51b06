#include <stdio.h>

// The assembler decides how long this function is.
__attribute__((noinline)) int shifted(int a, int b) {
    int sum = a;
    __asm__ volatile(".nops 300; addl %1, %0" : "+r"(sum) : "r"(b));
    puts("added");
    //> print sum => 12
    //> backtrace => in main
    __asm__ volatile("negl %0" : "+r"(sum));
    puts("negated");
    //> print sum => -12
    //> print b => 11
    return sum + b;
}

int main(int argc, char **argv) { return shifted(argc, argc + 10) != -1; }
