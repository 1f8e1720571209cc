# Checks the notes in memories/, which coding agents recall, on each pull request that changes them.
name: Memories

on:
  pull_request:
    paths: ["memories/**"]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - run: npx --yes --package=mem-sleep@{{version}} -- mem check
