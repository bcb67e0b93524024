# shellcheck shell=bash
# shellcheck disable=SC2034 # The scripts that source this file use its lists.
# The Debian packages that firabi needs, and how to get them. Other scripts source this file.

build_packages=(
    flang-22 llvm-22-dev libomp-22-dev gcc g++ libc6-dev
    # The headers that the plug-in for flang includes.
    libflang-22-dev libmlir-22-dev libclang-22-dev
)

packaging_packages=(debhelper dpkg-dev help2man)

# For the tests that run by default.
test_packages=(
    "${build_packages[@]}"
    clang-22 llvm-22-tools lld-22 gfortran cmake make ninja-build gdb time pkgconf valgrind python3
    libclang-rt-22-dev gcovr autoconf automake libtool ccache libblas-dev rocm-device-libs
    # The libraries that `firabi bind` is tested on.
    zlib1g-dev libsqlite3-dev libfftw3-dev
)

# For the tests that are marked `#[ignore]` too.
all_test_packages=(
    "${test_packages[@]}"
    "${packaging_packages[@]}"
    fish zsh python3-venv python3-dev libopenmpi-dev openmpi-bin libmpich-dev mpich
    # To run other targets' code against their own C compilers.
    qemu-user nodejs gcc-mingw-w64-x86-64-win32 wine wine64
    gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    gcc-arm-linux-gnueabihf libc6-dev-armhf-cross
    gcc-i686-linux-gnu libc6-dev-i386-cross
    gcc-powerpc-linux-gnu libc6-dev-powerpc-cross
    gcc-powerpc64-linux-gnu libc6-dev-ppc64-cross
    gcc-powerpc64le-linux-gnu libc6-dev-ppc64el-cross
    gcc-riscv64-linux-gnu libc6-dev-riscv64-cross
    gcc-s390x-linux-gnu libc6-dev-s390x-cross
    gcc-sparc64-linux-gnu libc6-dev-sparc64-cross
)

lint_packages=(clang-tidy-22 shellcheck python3-venv)

# NVIDIA's assembler, which checks our PTX. Debian's main archive lacks it.
install_ptxas() {
    local version=12.9.86 cache=${XDG_CACHE_HOME:-$HOME/.cache}/firabi
    local environment=$cache/nvcc-$version
    if [[ ! -x $cache/ptxas || $(readlink "$cache/ptxas") != "$environment"/* ]]; then
        echo "Installing ptxas $version in $cache" >&2
        python3 -m venv "$environment"
        "$environment/bin/pip" install --quiet --no-deps "nvidia-cuda-nvcc-cu12==$version"
        ln -sf "$environment"/lib/python*/site-packages/nvidia/cuda_nvcc/bin/ptxas "$cache/ptxas"
    fi
}

# f2py, Meson and fpm, of which Debian's are too old or missing.
install_build_tools() {
    local wanted="numpy==2.4.6 meson==1.13.1 fpm==0.12.0"
    local environment=${XDG_CACHE_HOME:-$HOME/.cache}/firabi/build-tools
    if ! grep -qsxF "$wanted" "$environment/installed"; then
        echo "Installing $wanted in $environment" >&2
        python3 -m venv "$environment"
        xargs "$environment/bin/pip" install --quiet <<<"$wanted"
        echo "$wanted" >"$environment/installed"
    fi
}

# Prints the folder that holds ruff and mypy, which check the Python example.
install_python_checkers() {
    local ruff=0.17.8 mypy=2.5.0
    local environment=${XDG_CACHE_HOME:-$HOME/.cache}/firabi/ruff-$ruff-mypy-$mypy
    if [[ ! -x $environment/bin/ruff || ! -x $environment/bin/mypy ]]; then
        echo "Installing ruff and mypy in $environment" >&2
        python3 -m venv "$environment" || return
        "$environment/bin/pip" install --quiet "ruff==$ruff" "mypy==$mypy" >&2 || return
    fi
    echo "$environment/bin"
}

is_installed() {
    # Node.js often comes from elsewhere than Debian.
    if [[ $1 == nodejs ]] && command -v node >/dev/null; then
        return 0
    fi
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# Installs those of its arguments that are missing, or names them and exits.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian, so nothing is installed. You need the equivalents of: $*" >&2
        return 0
    fi

    local package missing=() as_root=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    if ((${#missing[@]} == 0)); then
        return 0
    fi

    echo "Installing: ${missing[*]}" >&2
    if ((EUID != 0)); then
        as_root=(sudo)
    fi
    # One unreachable source fails the update, yet the packages may be in another.
    "${as_root[@]}" apt-get update -qq || true
    if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null; then
        echo "These packages are missing and could not be installed. As root, run:" >&2
        echo "  apt-get install ${missing[*]}" >&2
        exit 1
    fi
}

# The arm64 packages cannot be installed beside the host's, so only the two libraries that flang
# links into every arm64 program are unpacked, to where it looks for them.
install_arm64_runtime() {
    local folder work as_root=()
    folder=$(flang-22 -print-resource-dir)/lib/aarch64-unknown-linux-gnu
    if [[ -f $folder/libclang_rt.builtins.a ]] || ! command -v dpkg-query >/dev/null; then
        return 0
    fi

    echo "Installing flang's arm64 runtime in $folder" >&2
    if ((EUID != 0)); then
        as_root=(sudo)
    fi
    work=$(mktemp -d)
    mkdir -p "$work/lists/partial"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o Dir::State::Lists="$work/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$work"
        -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update || true
    (cd "$work" && "${apt[@]}" download libflang-22-dev libclang-rt-22-dev)
    unpack() {
        dpkg-deb --fsys-tarfile "$work/$1"_*.deb | tar -xO --wildcards "*/$2" >"$work/library"
        "${as_root[@]}" install -D -m 644 "$work/library" "$folder/$3"
    }
    unpack libflang-22-dev libflang_rt.runtime.a libflang_rt.runtime.a
    unpack libclang-rt-22-dev libclang_rt.builtins-aarch64.a libclang_rt.builtins.a
    rm -r "$work"
}
