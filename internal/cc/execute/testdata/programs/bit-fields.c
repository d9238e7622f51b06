/* Bit-fields of every alignment. An access stays inside its run of fields, even at the end of a page. */
#include "check.h"
#include <sys/mman.h>

static char *page_end;

#define TRY(T, before, width) { \
    struct __attribute__((packed)) { char guard; unsigned low : before; T field : width; } *s = (void *)(page_end - sizeof *s); \
    EACH_EDGE(i) { \
        memset(s, 0xa5, sizeof *s); \
        MIX((T)(s->field = edges[i])), MIX((T)s->field), MIX((T)(s->field ^= 5)), MIX(+s->low), mix(s, sizeof *s); \
    } \
    SHOW(#T " " #before " " #width); }
#define WIDTHS(T, before) TRY(T, before, 1) TRY(T, before, 7) TRY(T, before, 17) TRY(T, before, 32)
#define WIDER(T, before) WIDTHS(T, before) TRY(T, before, 33) TRY(T, before, 47) TRY(T, before, 64)
#define WIDEST(T, before) WIDER(T, before) TRY(T, before, 65) TRY(T, before, 128)

int main(void) {
    page_end = (char *)mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + 4096;
    CHECK(mprotect(page_end, 4096, PROT_NONE) == 0);
    WIDTHS(int, 3) WIDTHS(unsigned, 8) WIDER(long, 5) WIDER(unsigned long, 31) WIDEST(__int128, 1) WIDEST(unsigned __int128, 16)
    return 0;
}
