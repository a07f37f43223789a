name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-15, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag names the crate's version
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Install the musl C compiler
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - name: Build
        run: |
          rustup update --no-self-update stable
          rustup target add --toolchain stable "$TARGET"
          cargo +stable build --release --locked --target "$TARGET"
      - name: Pack
        run: |
          archive=$PWD/git-aidlc-${GITHUB_REF_NAME#v}-$TARGET
          mkdir pack
          cp README.md LICENSE-APACHE LICENSE-MIT pack
          cd pack
          if [ "$RUNNER_OS" = Windows ]; then
            cp "../target/$TARGET/release/git-aidlc.exe" .
            7z a "$archive.zip" -- *
          else
            cp "../target/$TARGET/release/git-aidlc" .
            tar -czf "$archive.tar.gz" -- *
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: git-aidlc-*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Publish the archives with their checksums
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum git-aidlc-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes git-aidlc-* SHA256SUMS
