/* Frames of every shape, for step.py. */
#define NOINLINE __attribute__((noinline))
volatile long n = 3;
volatile double real = 2;

NOINLINE long leaf(long *p) {
#ifdef ASSEMBLY
    __asm__("nop");
#endif
    volatile long local[3] = {*p};
    return local[n & 1];
}

NOINLINE long saving(long way) {
    long a = n, b = n, c = n, d = n, e = n, local = way;
    double x = real, y = real, z = real;
    if (leaf(&local) == way) return 1;
    n = 3;
    if (leaf(&local) == way - 1) return a + b;
    real = x * y + z;
    return a * b + c * d + e;
}

NOINLINE long large(void) {
    long far[10000];
    far[0] = n;
    return leaf(far) + saving(2);
}

NOINLINE long moving(int size) {
    long a = n, room[size];
    room[0] = a;
    return leaf(room) ? a : a + large();
}

NOINLINE long outer(void) { return saving(0) + saving(1) + moving(n) + n; }

int main(void) { return outer() == 0; }
