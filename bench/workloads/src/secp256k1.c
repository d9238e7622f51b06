// libsecp256k1 with 32-bit limbs on every target: keys, ECDSA signatures and their checks.
#define ECMULT_WINDOW_SIZE 10
#define USE_FIELD_10X26 1
#define USE_FIELD_INV_BUILTIN 1
#define USE_NUM_NONE 1
#define USE_SCALAR_8X32 1
#define USE_SCALAR_INV_BUILTIN 1
#define ECMULT_GEN_PREC_BITS 4
#include "secp256k1/secp256k1.c"
#include "workload.h"

int main(int argc, char **argv) {
    secp256k1_context *context = secp256k1_context_create(SECP256K1_CONTEXT_SIGN | SECP256K1_CONTEXT_VERIFY);
    for (int round = rounds_from(argc, argv, 2000); round > 0; round--) {
        unsigned char secret[32], message[32], encoded[72];
        for (int i = 0; i < 32; i++) secret[i] = next_random(), message[i] = next_random();
        secp256k1_pubkey key;
        secp256k1_ecdsa_signature signature;
        size_t size = sizeof encoded;
        if (!secp256k1_ec_pubkey_create(context, &key, secret) ||
            !secp256k1_ecdsa_sign(context, &signature, message, secret, NULL, NULL) ||
            !secp256k1_ecdsa_verify(context, &signature, message, &key) ||
            !secp256k1_ecdsa_signature_serialize_der(context, encoded, &size, &signature))
            abort();
        mix_bytes(encoded, size);
    }
    return report();
}
