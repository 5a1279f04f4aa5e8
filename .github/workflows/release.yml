# Builds the zip for every platform, and tries it on each system that has a runner. A tag such as
# v0.1.0 also gets a draft release with the zip attached.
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
  ios:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
        with:
          components: rust-src
      - run: cargo xtask package --platform ios
      - uses: actions/upload-artifact@v4
        with:
          name: ios
          path: target/cross/aarch64-apple-ios/release/libwary.dylib
          if-no-files-found: error

  package:
    needs: ios
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
        with:
          components: rust-src
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/download-artifact@v4
        with:
          name: ios
          path: target/ios
      # The runner has an NDK. Naming Android makes it an error if that is ever not so.
      - run: cargo xtask package --all --platform android.arm64 --library ios=target/ios/libwary.dylib
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: target/dist/*.zip
          if-no-files-found: error

  test:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, steps: "install,web,web-threads" }
          - { runner: ubuntu-24.04-arm, steps: "install" }
          - { runner: windows-2022, steps: "engine,physics,export,install" }
          - { runner: macos-15, steps: "engine,physics,export,install" }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/download-artifact@v4
        with:
          name: package
          path: target/dist
      - if: contains(matrix.steps, 'web')
        name: Let Chromium make its sandbox
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - env:
          STEPS: ${{ matrix.steps }}
        run: WARY_ZIP=$(echo target/dist/*.zip) cargo xtask test --only "$STEPS"

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: package
      # The file's name holds the crates' version, so this fails if the tag says another.
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: >-
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes
          "wary-${GITHUB_REF_NAME#v}.zip"
