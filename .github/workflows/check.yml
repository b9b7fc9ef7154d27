# The tests and the CHECK gates, for a fork on GitHub. actionlint passes this file, but it has not
# been run on GitHub.
name: check
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - name: Tests
        run: ./run test
      - name: Gates
        run: build/bin/drop7 check
