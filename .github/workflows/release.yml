name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  checks:
    uses: ./.github/workflows/checks.yml

  release:
    needs: checks
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write
      # npm's trusted publishing
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm ci
      - run: npm run release -- --base-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/v{version}"
      - name: Test the binary that is shipped
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq zsh fish
          tar -xf dist/release/cartoon-*-linux-x64.tar.xz -C dist cartoon
          npx deno task test
      - name: Publish the archives
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --generate-notes dist/release/{cartoon-*,SHA256SUMS,install.sh}
      - name: Publish the packages, binaries first
        run: |
          for package in ./dist/release/npm/cartoon-wrap-{[a-z],[0-9]}*.tgz; do npm publish "$package"; done
