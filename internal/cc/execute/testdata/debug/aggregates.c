#include <stdio.h>

volatile int one = 1;
__attribute__((noinline)) void pause(void) { fflush(stdout); }

struct point { short x, y; };
struct shape { struct point corner; long area; double weight; char name[2]; };

__attribute__((noinline)) long nested(int n) {
    struct shape s = {{n, -n}, 100L * n, n / 2.0, {'a' + n, 0}};
    struct shape copy = s;
    copy.corner.y += 10;
    pause();
    //> print s => {corner = {x = 3, y = -3}, area = 300, weight = 1.5, name = "d"}
    //> print copy.corner => {x = 3, y = 7}
    //> promoted s
    //> promoted copy
    return s.corner.x * s.corner.y + copy.corner.y * s.area + (long)s.weight + s.name[0];
}

__attribute__((noinline)) int arrays(int n) {
    int grid[2][2] = {{n, 7}, {n * n, 0}};
    grid[1][1] = grid[0][0] + 1;
    pause();
    //> print grid => {{5, 7}, {25, 6}}
    //> promoted grid
    return grid[0][0] / grid[1][0] + grid[0][1];
}

enum kind { NUMBER, PAIR = 4, NEGATIVE = -1 };
typedef struct { enum kind kind; union { long number; struct { int left, right; } pair; unsigned char bytes[8]; }; } value;

__attribute__((noinline)) int tagged(int n) {
    value v = {PAIR, .pair = {n, n + 255}};
    pause();
    //> print v.kind => PAIR
    //> print v.pair => {left = 2, right = 257}
    //> print/x v.number => 0x10100000002
    //> print/d v.bytes => {2, 0, 0, 0, 1, 1, 0, 0}
    //> promoted v
    return v.kind == PAIR ? v.pair.left / v.pair.right : v.number;
}

struct flags { unsigned low : 3; int signed_part : 7; _Bool on : 1; enum kind kind : 4; } saved;

__attribute__((noinline)) int bits(int n) {
    struct flags f = {n, -n, 1, NEGATIVE};
    f.low++;
    pause();
    //> print f => {low = 6, signed_part = -5, on = true, kind = NEGATIVE}
    //> promoted f
    saved = f;
    return f.low * f.signed_part;
}

struct big { long words[4]; };

__attribute__((noinline)) long passed(struct point p, struct big b, float f) {
    pause();
    //> print p => {x = 1, y = 2}
    //> print b => {words = {1, 2, 3, 4}}
    //> print f => 0.5
    return p.x * p.y + b.words[3] + (long)f;
}

__attribute__((noinline)) int merged(int n) {
    struct point p = {0, 9};
    for (int i = 0; i < n; i++) {
        p.x += one;
    }
    pause();
    //> print p => {x = 4, y = 9}
    //> promoted p
    return p.x;
}

int main(void) {
    long sum = nested(3 * one);
    sum += arrays(5 * one);
    sum += tagged(2 * one);
    sum += bits(5 * one);
    sum += passed((struct point){one, 2}, (struct big){{one, 2, 3, 4}}, one / 2.0f);
    return sum + merged(4 * one) == 0;
}
