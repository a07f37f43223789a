#!/bin/sh
# Usage: install.sh FOLDER
# Puts the version of git-aidlc that this script came with in FOLDER/bin.
#
# AIDLC_REPOSITORY and AIDLC_REVISION say where this copy was fetched from. A release tag gets that
# release's archive. A commit is built from source, since an archive is no part of what a commit id
# pins, unless AIDLC_SHA256 pins the archive too.
set -eu

folder=$1
source=$(cd "$(dirname "$0")/.." && pwd)
version=$(sed -n 's/^version = "\(.*\)".*/\1/p' "$source/Cargo.toml" | head -n 1)
pinned=${AIDLC_SHA256:-}
release=${AIDLC_REPOSITORY%.git}/releases/download/v$version

fail() {
    echo "git-aidlc: $*" >&2
    exit 2
}

archive_name() {
    cpu=$(uname -m | sed 's/^arm64$/aarch64/')
    case $(uname -s) in
    Linux) echo "git-aidlc-$version-$cpu-unknown-linux-musl.tar.gz" ;;
    Darwin) echo "git-aidlc-$version-$cpu-apple-darwin.tar.gz" ;;
    *) echo "git-aidlc-$version-$cpu-pc-windows-msvc.zip" ;;
    esac
}

download() {
    curl --fail --silent --show-error --location --retry 3 --output "$1" "$release/$1"
}

# unpack ARCHIVE SHA256
unpack() {
    found=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1")
    [ "${found%% *}" = "$2" ] || fail "$release/$1 has the SHA-256 ${found%% *}, not ${2:-one in SHA256SUMS}"
    case $1 in
    *.zip) unzip -q -o "$1" -d bin ;;
    *) tar -xzf "$1" -C bin ;;
    esac
}

# Cargo and rustup read settings from the working folder, so it must not be the branch's.
mkdir -p "$folder/bin"
cd "$folder"
archive=$(archive_name)

if [ -n "$pinned" ]; then
    download "$archive" || fail "there is no $release/$archive; drop the sha256 input to build from source"
    unpack "$archive" "$pinned"
elif [ "$AIDLC_REVISION" = "v$version" ] && download SHA256SUMS && download "$archive"; then
    unpack "$archive" "$(awk -v name="$archive" '$2 == name { print $1 }' SHA256SUMS)"
else
    command -v cargo >/dev/null || fail "building $AIDLC_REVISION needs Rust: install it in an earlier step"
    cargo install --locked --force --path "$source" --root . --target-dir build
fi
