struct pair { int i; double d; } mixed(int, int *, double);

int main(void) {
    int n = 10;
    struct pair p = mixed(1, &n, 1.25);
    return !(p.i == ((1 + 5 + 10) << 2) + 1000 && p.d == 2.5);
}
