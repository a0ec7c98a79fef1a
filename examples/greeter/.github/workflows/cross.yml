# Builds and tests this module for both targets. Set the repository variable FUNCVAL_PACKAGE to funcval's git URL or
# to a tarball from `npm pack`.
name: cross
on: [push, pull_request]

jobs:
  build:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        arch: [amd64, arm64]
    env:
      GOARCH: ${{ matrix.arch }}
      FUNCVAL_PACKAGE: ${{ vars.FUNCVAL_PACKAGE }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/cache@v4
        with:
          path: ~/.cache/funcval
          key: funcval-${{ matrix.arch }}-${{ github.sha }}
          restore-keys: funcval-${{ matrix.arch }}-
      - run: sudo apt-get update && sudo apt-get install -y gcc-aarch64-linux-gnu qemu-user
      - run: npm install --prefix "$RUNNER_TEMP" "$FUNCVAL_PACKAGE" && echo "$RUNNER_TEMP/node_modules/.bin" >> "$GITHUB_PATH"
      - run: funcval test ./...
      - run: funcval build -ldflags=-X=main.version=ci -o greeter .
