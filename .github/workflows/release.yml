name: Attach the archives

on:
  release:
    types: [published]

permissions:
  contents: write

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        include:
          # Static binaries, so that they run on any Linux, however old its C library.
          - os: ubuntu-latest
            options: --musl
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup target add x86_64-unknown-linux-musl
        if: runner.os == 'Linux'
      - run: cargo xtask dist ${{ matrix.options }}
        env:
          MDBOOK_OUTPUT__HTML__GIT_REPOSITORY_URL: ${{ github.server_url }}/${{ github.repository }}
      - name: Try the archive
        shell: bash
        run: |
          mkdir target/unpacked
          tar -xzf target/dist/*.tar.gz -C target/unpacked --strip-components 1
          target/unpacked/run-all --speed 50 --timeline
      - run: gh release upload "$TAG" target/dist/*.tar.gz --clobber
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
