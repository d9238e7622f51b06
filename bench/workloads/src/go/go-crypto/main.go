// Go's cryptography and big integers: hashes, AES, signatures, key exchange.
package main

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"fmt"
	"hash"
	"math/big"

	"workloads/internal/workload"
)

// symmetric encrypts data in place, and hashes it in three ways.
func symmetric(key, data []byte) []byte {
	sealer := workload.Must(cipher.NewGCM(workload.Must(aes.NewCipher(key))))
	sealer.Seal(data[:0], key[:sealer.NonceSize()], data[:len(data)-sealer.Overhead()], nil)
	for _, h := range []hash.Hash{sha512.New(), sha3.New256(), sha256.New()} {
		h.Write(key)
		h.Write(data)
		key = h.Sum(nil)
	}
	return key
}

func curves(key []byte) []byte {
	signer := ed25519.NewKeyFromSeed(key)
	if !ed25519.Verify(signer.Public().(ed25519.PublicKey), key, ed25519.Sign(signer, key)) {
		panic("bad signature")
	}
	for _, curve := range []ecdh.Curve{ecdh.X25519(), ecdh.P256()} {
		private := workload.Must(curve.NewPrivateKey(key))
		key = workload.Must(private.ECDH(private.PublicKey()))
	}
	return key
}

func power(data []byte) string {
	number := func(i int) *big.Int { return new(big.Int).SetBytes(data[i*256:][:256]) }
	modulus := number(2)
	return new(big.Int).Exp(number(0), number(1), modulus.SetBit(modulus, 0, 1)).String()
}

func main() {
	key, data := make([]byte, 32), make([]byte, 1<<20)
	for range workload.Rounds(12) {
		key = symmetric(key, data)
		for range 20 {
			key = curves(key)
		}
		copy(data, power(data))
	}
	fmt.Printf("%x\n", symmetric(key, data)[:8])
}
