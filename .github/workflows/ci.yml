name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0
  CARGO_TERM_COLOR: always

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        # The corpus is not in the repository, so `test` skips the tests that need it and lists them by name.
        command: [lint, test]
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal --component rustfmt,clippy
          rustup default 1.95
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.command }}
      - run: ./dev ${{ matrix.command }}
