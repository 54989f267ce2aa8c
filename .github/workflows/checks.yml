name: Checks

on:
  workflow_call:
    inputs:
      tools:
        description: pinned, or latest for the newest versions of the wrapped tools
        type: string
        default: pinned

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      CARTOON_TOOLS: ${{ inputs.tools }}
    steps:
      - uses: actions/checkout@v5
        with:
          # The test of an upgrade builds version 0.1 from the history.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-go@v6
        with:
          go-version: ${{ inputs.tools == 'latest' && 'stable' || '1.26' }}
          cache: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
