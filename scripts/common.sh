# Shared by the scripts. Source it; it moves to the project's root.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs those of the named Debian packages that are missing.
need_packages() {
    local missing=() package root=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian, so these packages, or their like, must be there already: $*" >&2
        return
    fi
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${root[@]}" apt-get update -qq
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

need_build_packages() {
    need_packages gcc libc6-dev make cmake pkgconf libyaml-dev libhdf5-dev libassimp-dev libudunits2-dev \
        libjansson-dev libcsv-dev libqhull-dev libmd-dev zlib1g-dev libjs-chart.js libjs-three
    [[ -n ${SCREE_NO_OPENCL:-} ]] || need_packages ocl-icd-opencl-dev
    [[ -n ${SCREE_NO_MPI:-} ]] || need_packages libopenmpi-dev openmpi-bin libtrilinos-zoltan-dev
}

need_test_packages() {
    need_packages libcmocka-dev python3-pytest python3-numpy python3-scipy python3-yaml python3-h5py \
        python3-jsonschema python3-pyelftools clang g++ dpkg-dev file man-db locales chromium \
        chromium-driver python3-selenium
    [[ -n ${SCREE_NO_OPENCL:-} ]] || need_packages pocl-opencl-icd
}

# build FOLDER [CMAKE OPTION]...
build() {
    need_build_packages
    cmake -S . -B "$@" --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF
    cmake --build "$1" --parallel "$(nproc)"
}

build_with_tests() {
    need_test_packages
    build "$@" -DSCREE_TESTS=ON
}
