#include <stdio.h>

volatile int one = 1, sink;
__attribute__((noinline)) void pause(void) { fflush(stdout); }

struct range { int low, high; };

static inline int clamp(int x, struct range r) {
    int excess = x - r.high;
    pause();
    //> print r => {low = 2, high = 10}
    //> print excess => 4
    //> backtrace => clamp (x=14, r=...) at
    //> up => scaled (x=7, factor=2) at
    //> print product => 14
    //> up => outer (a=7, b=2, c=3, d=4, e=5, f=6, on_stack=-9, text=
    //> print text => "seven"
    //> print local => 70
    return excess > 0 ? r.high : x < r.low ? r.low : x;
}

static inline int scaled(int x, int factor) {
    int product = x * factor;
    return clamp(product, (struct range){factor, 10}) / x;
}

__attribute__((noinline)) int outer(int a, int b, int c, int d, int e, int f, long on_stack, const char *text) {
    int local = a * 10;
    int result = scaled(a, b);
    return result / local + c / d + e / f + on_stack + text[b];
}

static inline int twice(int n) {
    sink = n;
    return 2 * n;
}

__attribute__((noinline)) int callee(int n, double x) {
    sink = n + x;
    return n + 1;
}

__attribute__((noinline)) int stepping(int n) {
    sink = 1;
    //> next => sink = 2;
    //> next => sink = callee
    //> step => callee (n=3, x=2.5) at
    //> finish => Value returned is $
    //> next => n = twice(n);
    //> step => twice (n=3) at
    //> break 56 => line 56.
    sink = 2;
    sink = callee(n, 2.5);

    // The next line, number 56, has no code of its own.
    n = twice(n);
    return n;
}

__attribute__((noinline)) int entered(int n, char c) {
    for (int i = 0; i < n; i++) {
        sink = c;
    }
    return n;
}

int main(void) {
    sink = outer(7 * one, 2, 3, 4, 5, 6, -9, "seven");
    sink = stepping(3 * one);
    sink = 4;
    //> tbreak entered => calls.c
    //> continue => entered (n=2, c=120 'x') at
    return entered(2 * one, 'x') != 2;
}
