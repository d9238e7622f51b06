typedef unsigned long size_t;

// Scalar form: one guard, then load, maxss, store, add, compare, branch. No copy of the index.
// check amd64 max_array -O2: #loops_vectorized = 1; maxps = 3
// check arm64 max_array -O2: #loops_vectorized = 1
// check amd64 max_array -O2 vectorize-loops=false: . = 10; ^j = 2; maxss .*ptr = 1; ^mov [re] = 0
void max_array(size_t n, float *x, float *y) {
    for (size_t i = 0; i < n; i++) x[i] = x[i] > y[i] ? x[i] : y[i];
}

// The load leaves the loop but stays behind the guard: with n == 0, src may be null. In C it needs no
// overlap test, since a store that hits src[0] writes the same value. In Wasm, where accesses may overlap in part, it does.
// check amd64 broadcast -O2 vectorize-loops=false: #invariants_hoisted = 1; #loops_cloned = 0; ^j = 2
void broadcast(int n, int *dst, const int *src) {
    for (int i = 0; i < n; i++) dst[i] = src[0];
}

// Control: a store may change src[0], so hoisting needs an overlap test and a second copy of the loop.
// check amd64 add_first -O2: #loads_hoisted_behind_guards = 1; #loops_cloned = 1
// check amd64 add_first -O2 clone-loops=false: #invariants_hoisted = 0
void add_first(int n, int *dst, const int *src) {
    for (int i = 0; i < n; i++) dst[i] += src[0];
}
