#include <stdio.h>

typedef float lanes __attribute__((vector_size(16)));
typedef struct node { struct node *next; const volatile int key; } node;
enum huge { TOP = 1UL << 63 };

volatile int one = 1;
node list = {&list, 5};
static int (*hook)(const char *, ...) = printf;
static const char *const names[] = {"zero", "one"};
_Thread_local int mine = 8;
_Atomic int counter = 6;
__attribute__((noinline)) void keep(void *p) { one = p != 0; }

__attribute__((noinline)) int scopes(int n) {
    static int calls = 40;
    int x = n;
    calls++;
    {
        struct local { char c; } inner = {'q'};
        int x = n + 100;
        const char *text = "constant";
        int *address = &calls;
        keep(&hook);
        //> print x => 101
        //> print inner => {c = 113 'q'}
        //> print calls => 41
        //> print *address => 41
        //> ptype struct local => char c;
        n += x + inner.c + text[one] + *address;
    }
    keep(0);
    //> print x => 1
    //> print *list.next->next => key = 5}
    //> whatis list.key => const volatile int
    //> whatis hook => int (*)(const char *, ...)
    //> print names[1] => "one"
    //> print counter => 6
    //> print/x TOP => 0x8000000000000000
    //> sharedlibrary libc =>
    //> print mine => 8
    return x / n + *names[one];
}

__attribute__((noinline)) int memory(int n) {
    _Alignas(64) int aligned[2] = {n, 2};
    int varying[n];
    long double wide = n / 4.0L;
    __int128 big = (__int128)n << 64;
    _Complex double z = n + 2.0i;
    lanes v = {n, 1, 2, 3};
    varying[1] = 11;
    keep(aligned), keep(varying), keep(&wide);
    keep(0);
    //> print aligned => {2, 2}
    //> print varying[1] => 11
    //> print wide => 0.5
    //> print/x big => 0x20000000000000000
    //> print z => 2 + 2i
    //> print v => {2, 1, 2, 3}
    return (big >> n) + __real__ z + v[n];
}

__attribute__((noinline)) int overwritten(int n) {
    int pair[2] = {1, n};
    keep(pair);
    pair[0] = 2;
    n = n * one;
    //> print pair => {2, 3} | {<optimized out>, 3}
    pair[0] = n;
    keep(pair);
    return n;
}

__attribute__((noinline)) int counted(int n) {
    int odd = 0;
    for (int i = 0; i < n; i++) {
        if (i % 2 == 0)
            continue;
        odd += one;
        //> print i => 1
        //> print odd => 0
    }
    return odd;
}

int main(void) {
    scopes(one);
    one = 1;
    memory(2 * one);
    one = 1;
    overwritten(3 * one);
    return counted(4 * one) != 2;
}
