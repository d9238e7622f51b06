// Zstandard in its portable form, from its fastest level to its optimal parser: hashing, match finding, entropy coding.
#define DYNAMIC_BMI2 0
#define XXH_INLINE_ALL
#define XXH_NAMESPACE ZSTD_
#define ZSTD_DEPS_NEED_MALLOC
#define ZSTD_DEPS_NEED_MATH64
#define ZSTD_DISABLE_ASM 1
#define ZSTD_NO_INTRINSICS
#define ZSTD_TRACE 0
#define FSE_STATIC_LINKING_ONLY
#include "zstd/common/entropy_common.c"
#include "zstd/common/error_private.c"
#include "zstd/common/fse_decompress.c"
#include "zstd/common/zstd_common.c"
#include "zstd/compress/fse_compress.c"
#include "zstd/compress/hist.c"
#include "zstd/compress/huf_compress.c"
#include "zstd/compress/zstd_compress.c"
#include "zstd/compress/zstd_compress_literals.c"
#include "zstd/compress/zstd_compress_sequences.c"
#include "zstd/compress/zstd_compress_superblock.c"
#include "zstd/compress/zstd_double_fast.c"
#include "zstd/compress/zstd_fast.c"
#include "zstd/compress/zstd_lazy.c"
#include "zstd/compress/zstd_ldm.c"
#include "zstd/compress/zstd_opt.c"
#include "zstd/compress/zstd_preSplit.c"
#include "zstd/decompress/huf_decompress.c"
#include "zstd/decompress/zstd_ddict.c"
#include "zstd/decompress/zstd_decompress.c"
#include "zstd/decompress/zstd_decompress_block.c"
#include "workload.h"

static char text[1 << 21], packed[ZSTD_COMPRESSBOUND(sizeof text)], unpacked[sizeof text];

// Fills text with made-up words, of which a few are common and most are rare.
static void write_text(void) {
    for (size_t at = 0; at < sizeof text - 16; text[at++] = next_random() % 9 ? ' ' : '\n') {
        uint32_t rarity = next_random() % 13, word = next_random() % (2u << rarity) * 2654435761u + 99991;
        for (; word > 9; word /= 29) text[at++] = "eeettaaooiinnsshrdlcumwfgypbv"[word % 29];
    }
}

static void round_trip(int level, size_t size) {
    size_t packed_size = ZSTD_compress(packed, sizeof packed, text, size, level);
    for (int i = 0; i < 4; i++)
        if (ZSTD_decompress(unpacked, size, packed, packed_size) != size || memcmp(text, unpacked, size)) abort();
    mix(packed_size);
}

int main(int argc, char **argv) {
    write_text();
    for (int round = rounds_from(argc, argv, 4); round > 0; round--) {
        round_trip(1, sizeof text - round);
        round_trip(3, sizeof text - round);
        round_trip(7, sizeof text - round);
        round_trip(16, sizeof text / 8 - round);
    }
    return report();
}
