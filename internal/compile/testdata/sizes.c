typedef unsigned long size_t;
void use(unsigned long *);

// An int that indexes an array cannot wrap, so the only guards are for the length and for each overlap.
// check arm64 add_rows -O2: #loops_vectorized = 1; ^cm[pn] = 6; ^b\.gt = 0; ^nop = 0; ^fmov v = 1
void add_rows(int n, int row, float *to, const float *from) {
    for (int j = 0; j < n; j++) to[row * n + j] += from[row * n + j] * 3;
}

// Control: an unsigned one may, and so needs another.
// check arm64 add_wrapping -O2 frugal=false: #loops_vectorized = 1; ^b\.gt = 1
void add_wrapping(unsigned n, unsigned start, float *to, const float *from) {
    for (unsigned j = 0; j < n; j++) to[start + j] += from[start + j] * 3;
}

// Vectors do all of a known multiple of their lanes, so no scalar loop is left. Control: one more.
int left[65], right[65];
// check arm64 add_evenly -O2: #loops_vectorized = 1; ^b\. = 1; ^ldr w = 0
// check amd64 add_evenly -O2: #loops_vectorized = 1; ^j = 1
void add_evenly(void) {
    for (int i = 0; i < 64; i++) left[i] += right[i];
}
// check arm64 add_unevenly -O2: #loops_vectorized = 1; ^ldr w = 2
void add_unevenly(void) {
    for (int i = 0; i < 65; i++) left[i] += right[i];
}

// check arm64 sum -O2: #loops_vectorized = 1; ^addv = 1
int sum(size_t n, const int *x) {
    int total = 0;
    for (size_t i = 0; i < n; i++) total += x[i];
    return total;
}

// The test in front of the outer loop serves the inner one too.
// check amd64,arm64 clear_square -O2 vectorize-loops=false: ^(j|b\.) = 3
void clear_square(int n, int *x) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) x[i * n + j] = i;
}

// Two lanes, and a load that each round may change, save too little for their code. So does a copy without that load.
// check arm64 scale_by_first -O2: #loops_vectorized = 0; #loops_cloned = 0
// check arm64 scale_by_first -O2 frugal=false: #loops_vectorized = 1; #loops_cloned = 1
// check amd64 scale_by_first -O2: #loops_vectorized = 1
void scale_by_first(size_t n, double *x, const double *y, const double *factor) {
    for (size_t i = 0; i < n; i++) x[i] += *factor * y[i];
}

// Unrolling would not put this array in registers, as a call needs it in memory. Its address is set once for the loop.
// check arm64 stir_shared -O2: #loops_unrolled = 0; x16 = 0
// check arm64 stir_shared -O2 frugal=false: #loops_unrolled = 1
void stir_shared(const unsigned long *key) {
    unsigned long state[8];
    use(state);
    for (int i = 0; i < 8; i++) state[i] = (state[i ^ 1] ^ state[i] >> 47 ^ key[i]) * key[i + 8];
    use(state);
}

// check arm64 stir_private -O2: #loops_unrolled = 1; \bsp\b = 0
unsigned long stir_private(const unsigned long *key) {
    unsigned long state[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    for (int i = 0; i < 8; i++) state[i] = (state[i ^ 1] ^ state[i] >> 47 ^ key[i]) * key[i + 8];
    return state[0] + state[1] + state[2] + state[3] + state[4] + state[5] + state[6] + state[7];
}

// The sum sets the carry, and the product is not computed twice.
// check arm64 multiply_add -O2: ^adds = 1; ^adc = 1; ^(cm[pn]|madd) = 0
unsigned __int128 multiply_add(unsigned __int128 total, unsigned long x, unsigned long y) {
    return total + (unsigned __int128)x * y;
}

// check arm64 fetch_ahead -O2: ^prfm .*#384 = 1; ^add = 0
void fetch_ahead(const char *p) { __builtin_prefetch(p + 384); }

// check arm64 pass_field -O2: ^add x0, sp = 1; ^add = 1
void pass_field(void) {
    unsigned long fields[4];
    use(&fields[2]);
}

// check arm64 to_fixed -O2: ^fcvtzs .*#16 = 1; ^fmul = 0
int to_fixed(float x) { return x * 65536; }

// Control: that product is rounded.
// check arm64 to_thousandths -O2: ^fmul = 1
int to_thousandths(float x) { return x * 1000; }
