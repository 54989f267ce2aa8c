name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    uses: ./.github/workflows/checks.yml

  # The suite leans on Linux's /proc and tools. The other systems run the checks that hold everywhere.
  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: npm ci
      - run: npm run check
      - run: npm run build
      - run: npx deno test -A --no-check test/dist/portable.test.ts test/adapters/fixtures.test.ts
