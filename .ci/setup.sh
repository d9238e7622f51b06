# What every check starts with: the oracles, of which none may be missing.

source .ci/oracles.sh
HONE_SPEC_DIR=$(realpath -m "${HONE_SPEC_DIR:-../shared/spec/wasm-2.0}")
export HONE_SPEC_DIR HONE_REQUIRE_ORACLES=1
