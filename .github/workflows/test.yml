name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Linux runs everything. macOS and Windows run the rule, installer and fault suites, and list what they leave out.
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade test builds the last release from the history.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y zsh fish ripgrep
      - if: runner.os == 'macOS'
        run: brew install fish ripgrep
      - run: npm test
      - if: runner.os == 'Windows'
        run: npm install --global @anthropic-ai/claude-code@2.1.358 opencode-ai@1.19.5 && npm run test:windows

  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      SEREIN_DESKTOP: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci
      - if: runner.os == 'Linux'
        run: xvfb-run -a npx vitest run test/editor/host
      - if: runner.os != 'Linux'
        run: npx vitest run test/editor/host
