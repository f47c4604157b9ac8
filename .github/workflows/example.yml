# To gate your own library, install it in place of numpy, and change `uses: ./` to this repository and a tag.
name: Example

on: [push, pull_request]

permissions:
  contents: read

jobs:
  conformance:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install numpy
      - uses: ./
        with:
          target: numpy
          strict: "true"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: mdscheck-report
          path: mdscheck-report
