#include <stdio.h>

struct pair { int first, second; };

// Built with -O2 -g, `pair` has no stack slot, yet at the marked line gdb prints {first = 22, second = 3}.
__attribute__((noinline)) int swap_and_weigh(int a, int b) {
    struct pair pair = {a + 1, b * 2};
    pair = (struct pair){pair.second, pair.first};
    puts("swapped");
    printf("%d %d\n", pair.first, pair.second); // marked
    //> print pair => {first = 22, second = 3}
    //> promoted pair
    return pair.first * 100 + pair.second;
}

int main(int argc, char **argv) { return swap_and_weigh(argc + 1, argc + 10) != 2203; }
