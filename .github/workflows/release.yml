# Builds the packages for a tag such as v0.1.0, and drafts a release with them.
#
# UNTRIED: this workflow has been checked with actionlint and never run. Its scripts have been run on Debian.
# Nothing has been built or started on macOS or Windows, and neither package is signed by a known publisher.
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
  package:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest runner, because the .deb needs at least the libraries that it was built with.
          - { name: Linux, runner: ubuntu-22.04 }
          - { name: macOS (untried), runner: macos-latest }
          - { name: Windows (untried), runner: windows-latest }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Compare the tag with the version
        if: github.ref_type == 'tag'
        run: grep --quiet "^version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Install what the script cannot on Windows
        if: runner.os == 'Windows'
        run: |
          choco install --yes --no-progress protoc nasm
          echo 'C:\Program Files\NASM' >>"$GITHUB_PATH"
      - name: Build the package
        run: |
          mkdir packages
          package=$(CARGO_TARGET_DIR=target scripts/package)
          cp "$package" packages
      - name: Try the package
        if: runner.os == 'Linux'
        run: scripts/check-package packages/*.deb
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ runner.os }}
          path: packages
          if-no-files-found: error

  release:
    # A failure on an untried system does not hold back the others' packages.
    if: ${{ !cancelled() && github.ref_type == 'tag' }}
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: packages
          merge-multiple: true
      - name: Draft the release
        working-directory: packages
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sums=$(sha256sum -- *)
          echo "$sums" >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" ./* --draft --verify-tag --title "Lakeshift ${GITHUB_REF_NAME#v}" \
            --notes "The packages for macOS and Windows are untried and unsigned."
