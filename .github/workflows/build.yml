name: Test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  UV_PYTHON: "3.13"

jobs:
  check:
    name: Linters and tests on Debian
    runs-on: ubuntu-24.04
    container:
      image: debian:13
      options: --init
    timeout-minutes: 40
    env:
      LANG: C.UTF-8
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates
      - uses: actions/checkout@v4
      - run: .ci/run
      - run: scripts/test_drivers

  test:
    name: Tests on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      # One process, since windows on one screen would take each other's focus.
      - run: uv run --frozen pytest -q --quick --no-xvfb

  package:
    name: App for ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        # An app for Linux runs on the release that built it, and on later ones.
        os: [ubuntu-22.04, ubuntu-22.04-arm, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: scripts/package
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y -qq xvfb xauth
          xvfb-run -a -s '-screen 0 1440x900x24' uv run --frozen --no-dev python -m scripts.smoke dist/* --keep build/smoke
      - if: runner.os != 'Linux'
        run: uv run --frozen --no-dev python -m scripts.smoke dist/* --keep build/smoke
      - uses: actions/upload-artifact@v4
        with:
          name: multiplane-${{ matrix.os }}
          path: dist/*
          compression-level: 0
          if-no-files-found: error
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: screenshots-${{ matrix.os }}
          path: build/smoke/*.png
