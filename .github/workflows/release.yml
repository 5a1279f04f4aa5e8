# Builds and tests the library on each platform and packages all three. A tag such as v0.1.0 also
# gets a draft release with the zip attached.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  library:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A library loads only on a glibc as new as the one that it was built on: here, 2.28.
          - platform: linux
            runner: ubuntu-24.04
            container: almalinux:8
            file: libwary.so
          - platform: windows
            runner: windows-2022
            file: wary.dll
          - platform: macos
            runner: macos-15
            file: libwary.dylib
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    env:
      # Players then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - if: matrix.platform == 'linux'
        run: dnf install --assumeyes fontconfig gcc git
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - name: Test in the engine, in an exported release and from the zip
        run: cargo xtask test --only engine,physics,export,install
      - if: matrix.platform == 'macos'
        name: Make the library universal
        run: |
          rustup target add x86_64-apple-darwin
          cargo build --locked --release --package wary-godot --target x86_64-apple-darwin
          lipo -create -output universal.dylib target/{,x86_64-apple-darwin/}release/libwary.dylib
          mv universal.dylib target/release/libwary.dylib
          codesign --force --sign - target/release/libwary.dylib
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.platform }}
          path: target/release/${{ matrix.file }}
          if-no-files-found: error

  package:
    needs: library
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/download-artifact@v4
        with:
          pattern: library-*
          merge-multiple: true
          path: libraries
      - run: >-
          cargo xtask package
          --library linux.x86_64=libraries/libwary.so
          --library windows.x86_64=libraries/wary.dll
          --library macos=libraries/libwary.dylib
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: target/dist/*.zip
      # The file's name holds the crates' version, so this fails if the tag says another.
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: >-
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes
          "target/dist/wary-${GITHUB_REF_NAME#v}.zip"
