# Builds every platform's packages for a tag such as v0.1.0, and attaches them to a draft release.
name: release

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
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22

      - name: The npm package for this platform
        run: |
          npm ci --ignore-scripts
          npm run prepare
          node packaging/pack_npm.mjs platform
      - name: The C archive
        if: runner.os != 'Windows'
        run: make dist-c
      - name: The C archive, on Windows
        if: runner.os == 'Windows'
        run: |
          cargo build --locked --release -p bargein-ffi
          name="bargein-$(node -p "require('./package.json').version")-$(rustc --print host-tuple)"
          7z a "dist/$name.zip" LICENSE NOTICE ./include/bargein.h ./target/release/bargein.{dll,dll.lib,lib}

      - name: The wheel for Python 3.11 and later
        uses: PyO3/maturin-action@v1
        with:
          manylinux: "2_28"
          args: --locked --release --strip --features abi3 --out dist
      - name: The wheel for Python 3.10
        if: runner.os == 'Linux'
        uses: PyO3/maturin-action@v1
        with:
          manylinux: "2_28"
          args: --locked --release --strip --interpreter python3.10 --out dist

      - name: Try the wheel and the Node library
        run: |
          python -m pip install --no-index --find-links dist bargein
          bargein audit examples/call.wav --ears
          node bindings-node/dist/cli.js audit examples/call.wav --ears
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: The npm package that depends on the platforms'
        run: |
          npm ci --ignore-scripts
          npm run build:js
          node packaging/pack_npm.mjs main
      - name: The draft release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft dist/*
