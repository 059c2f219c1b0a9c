name: Full
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  full:
    strategy:
      fail-fast: false
      matrix:
        # Together, all parts of .ci/full. `schema` fails when the newest SDK's schemas differ from the pinned ones.
        parts: [schema, agent, mishaps reported ordinary install, node newest]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: "20"
      - uses: mamba-org/setup-micromamba@v3
      - name: .ci/full ${{ matrix.parts }}
        run: sudo env PATH="$PATH" .ci/full ${{ matrix.parts }}
