name: Newest tools

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  live:
    uses: ./.github/workflows/checks.yml
    with:
      tools: latest
