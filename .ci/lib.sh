# shellcheck shell=sh
# Shared by the scripts in .ci/, which run from the top of the checkout.

target=${CARGO_TARGET_DIR:-$PWD/target}
tools=$target/ci-tools

step() {
    printf '\n==> %s\n' "$*"
    "$@"
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_package() {
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$1"
}

# need PROGRAM DEBIAN_PACKAGE
need() {
    command -v "$1" >/dev/null || install_package "$2"
}

# from_conda PROGRAM VERSION: puts conda-forge's build on PATH, unless the program is there already.
from_conda() {
    PATH=$PATH:$tools/$1/bin
    command -v "$1" >/dev/null || micromamba create -q -y -p "$tools/$1" -c conda-forge "$1=$2"
}
