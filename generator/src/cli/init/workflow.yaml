name: crdsmith
on: pull_request
jobs:
  check:
    runs-on: ubuntu-latest
    env:
      # Two repository variables: where crdsmith's source is, and the commit that your team uses.
      URL: ${{ vars.CRDSMITH_GIT_URL }}
      REV: ${{ vars.CRDSMITH_GIT_REV }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/cache@v4
        id: cache
        with:
          path: ~/.cargo/bin/crdsmith
          key: crdsmith-${{ runner.os }}-${{ env.REV }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$URL" --rev "$REV" crdsmith-generator
      - run: crdsmith check --format github
      - run: crdsmith diff --against "origin/$GITHUB_BASE_REF" --format github
