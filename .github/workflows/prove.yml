name: Prove

on:
  pull_request:
    types: [opened, reopened, synchronize, labeled, unlabeled]

permissions:
  contents: read

jobs:
  prove:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm run setup
      - uses: ./
        with:
          # A refactor needs no test that fails without it.
          type: ${{ contains(github.event.pull_request.labels.*.name, 'refactor') && 'refactor' || '' }}
