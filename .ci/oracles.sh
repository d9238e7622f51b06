# Installs the outside tools that the checks use, unless they are there, and puts them on PATH.
# Needs Debian 12, root, npm and micromamba. HONE_TOOLS_DIR says where they go.

debian_packages=(clang-19 lld-19 llvm-19 wasi-libc libclang-rt-19-dev-wasm32 qemu-user chromium
    gcc gcc-12-source xz-utils csmith libcsmith-dev gdb gdb-multiarch gcc-aarch64-linux-gnu libc6-dev-arm64-cross)
conda_packages=(golangci-lint=2.12.2 binaryen=121 nodejs=26)
npm_packages=(binaryen@132.0.0)

install_debian() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    apt-get -o DPkg::Lock::Timeout=120 update -qq
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120 install -y -qq --no-install-recommends "$@" >/dev/null
}
install_debian "${debian_packages[@]}"

# The folder is named after its packages, so that changing one installs anew.
tools=${HONE_TOOLS_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/hone}/tools-$(cksum <<<"${conda_packages[*]} ${npm_packages[*]}" | cut -d' ' -f1)
if [[ ! -f $tools/complete ]]; then
    rm -rf "$tools"
    micromamba create -q -y -p "$tools" -c conda-forge "${conda_packages[@]}" >/dev/null
    npm install --silent --no-audit --no-fund --prefix "$tools/npm" "${npm_packages[@]}"
    touch "$tools/complete"
fi

# npm's wasm-opt knows every instruction. The older native one starts twenty times as fast.
export PATH=$tools/npm/node_modules/.bin:$tools/bin:$PATH HONE_MODULE_GENERATOR=$tools/bin/wasm-opt

# gcc's own tests, from Debian's copy of its source.
export HONE_TORTURE_DIR=${HONE_TORTURE_DIR:-$tools/torture}
if [[ ! -d $HONE_TORTURE_DIR ]]; then
    unpacked=$(mktemp -d "$tools/unpacked.XXXXXX")
    tar -xf /usr/src/gcc-12/gcc-12*.tar.xz -C "$unpacked" --strip-components=5 --wildcards '*/gcc/testsuite/gcc.c-torture/execute/*'
    mv "$unpacked" "$HONE_TORTURE_DIR"
fi
