name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: make lint

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install -e ".[test]" -c tests/drawn_with.txt
      - run: python -m playwright install --with-deps chromium
      - name: Build matplotlib's font cache, whose notice would land in a lesson's output
        run: python -c "import matplotlib.font_manager"
      - run: python -m pytest
        env:
          REQUIRE_BROWSER: "1"
          REQUIRE_PICTURES: ${{ runner.os == 'Linux' && '1' || '' }}
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: pictures-${{ matrix.os }}
          path: build/pictures
          if-no-files-found: ignore

  versions:
    strategy:
      fail-fast: false
      matrix:
        which: [oldest, newest]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: .ci/versions ${{ matrix.which }}
