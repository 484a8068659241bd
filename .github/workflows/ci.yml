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
      - uses: ./.github/actions/prepare
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.command }}
      - run: ./dev ${{ matrix.command }}

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2022, macos-14]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - uses: Swatinem/rust-cache@v2
      - run: cargo build --locked --workspace --bins
      # The end-to-end tests need Linux's tools, such as strace and Xvfb.
      - run: cargo test --locked --workspace --exclude diorama-tests -- --skip corpus
