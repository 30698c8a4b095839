name: CI

on:
  push:
    branches: [main]
  pull_request:
  # New advisories appear without any change to the code.
  schedule:
    - cron: "0 6 * * 1"

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-latest
    env:
      CHROMIUM: google-chrome
      FIREFOX: firefox
    steps:
      - uses: actions/checkout@v5
        with:
          # `cargo install --git` cannot fetch from a shallow clone.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: latest
      - run: bash .ci/run

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        rust: [stable]
        include:
          - os: ubuntu-latest
            rust: "1.89"
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install ${{ matrix.rust }} --profile minimal
      - run: rustup default ${{ matrix.rust }}
      - run: cargo test --workspace --locked
      - run: cargo xtask run-all
      - run: cargo xtask book

  advisories:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: cargo install --locked cargo-audit
      - run: cargo audit --deny warnings
