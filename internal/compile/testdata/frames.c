// Frames that are built late, or left early.
struct node { struct node *left, *right; long value; };
long visit(struct node *), other(long, long), many(long, long, long, long, long, long, long, long, long);
void fill(long *);

// check amd64 sum -O2: #frames_delayed = 1; ^ret = 2
// check amd64 sum -O2 shrink-wrap=false: #frames_delayed = 0
long sum(struct node *n) {
    if (!n) return 0;
    return visit(n->left) * visit(n->right) + n->value;
}

// Every way calls.
// check amd64 always -O2: #frames_delayed = 0
long always(struct node *n) { return (n ? visit(n) : other(1, 2)) * 3; }

// check amd64 wrapper -O2: ^jmp = 1; ^call = 0; rsp = 0
// check amd64 wrapper -O2 find-tail-calls=false: ^call = 1
long wrapper(long x) { return other(x + 1, x); }

// check amd64 either -O2: #tail_calls = 2; ^call = 1
long either(struct node *n, long (*f)(long)) {
    long v = visit(n);
    return v < 0 ? f(v) : other(v, n->value);
}

// The callee can see the frame, or needs room in it.
// check amd64 escapes -O2: #tail_calls = 0
void escapes(void) { long x; fill(&x); }
// check amd64 on_stack -O2: #tail_calls = 0
long on_stack(long x) { return many(x, x, x, x, x, x, x, x, x); }
