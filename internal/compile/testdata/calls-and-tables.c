// check amd64 fibonacci -O2: #recursions_accumulated = 1; #recursive_calls_inlined = 3; ^call = 1
// check amd64 fibonacci -O2 inline-recursion=false: #recursions_accumulated = 1; ^call = 1
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

// Controls: a difference cannot be regrouped, and the time goes to another call.
// check amd64 alternating -O2: #recursions_accumulated = 0; #recursive_calls_inlined = 0
void report(int);
int alternating(int n) { return report(n), n ? n - alternating(n - 1) : 0; }

// check amd64 score -O2: #switches_tabulated = 1; ^j = 0
int score(int letter) {
    switch (letter) {
    case 'a': return 100;
    case 'b': return 300;
    case 'd': return 200;
    case 'f': return 400;
    case 'j': return 800;
    default: return 0;
    }
}

// check amd64 count -O2: #calls_hoisted = 1; #calls_shared = 1
const unsigned short **classes(void) __attribute__((const));
unsigned long length(const char *) __attribute__((pure));
int count(const char *s) {
    int n = 0;
    for (unsigned long i = 0; i < length(s); i++) n += (*classes())[s[i]] & 1;
    return n;
}

// The struct is built in memory only on the way to the call.
// check amd64 passed -O2: #slots_split = 1
struct three { long a, b, c; };
long rarely(struct three);
long passed(long x) {
    struct three t = {x, x + 1, x + 2};
    return x ? t.a * t.b : rarely(t);
}

// The address is computed once, and the counter needs no copy.
// check amd64 scan -O2: ^lea = 1; ^mov [re] = 0; movsxd = 0
int table[1000];
void scan(void) {
    int i = 0;
    do table[i] = 0;
    while (table[++i] > 0);
}
