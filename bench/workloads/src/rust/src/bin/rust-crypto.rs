//! Rust: big integers by num-bigint, and SHA-2 in its portable form.
use num_bigint::BigUint;
use sha2::{Digest, Sha256, Sha512};
use workloads::{log, mix, rounds};

fn main() {
    let mut sum = 1;
    for round in 0..rounds(8) {
        let text = log(round, 20000);
        for _ in 0..2 {
            sum = mix(mix(sum, &Sha256::digest(&text)), &Sha512::digest(&text));
        }
        let number = |at: usize, size: usize| BigUint::from_bytes_le(&text.as_bytes()[at..at + size]) | BigUint::from(1u8);
        for at in 0..6 {
            sum = mix(sum, &number(at, 256).modpow(&number(at + 300, 256), &number(at + 600, 256)).to_bytes_le());
        }
        let quotient = number(0, 12000).pow(3) / number(999, 20000);
        sum = mix(sum, quotient.sqrt().to_string().as_bytes());
    }
    println!("{sum:016x}");
}
