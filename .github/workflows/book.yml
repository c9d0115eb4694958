name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Install the CPU build of PyTorch
        run: |
          python -m venv .venv
          .venv/bin/pip install --no-deps -c constraints.txt torch --index-url https://download.pytorch.org/whl/cpu
      - run: .ci/run
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  lowest:
    name: Test the lowest versions that pyproject.toml allows
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: |
          pip install uv
          uv venv
          uv pip install --resolution lowest-direct --torch-backend cpu -e ".[book,cluster,dev]"
      - run: .venv/bin/python -m pytest --ignore=tests/test_site.py
      - run: .venv/bin/cgin book

  notebooks:
    name: Push the notebooks to the branch that Colab and Binder read
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    needs: test
    runs-on: ubuntu-24.04
    concurrency: notebooks
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: github-pages
          path: ${{ runner.temp }}
      - run: |
          git switch --orphan notebooks
          tar -xf "$RUNNER_TEMP/artifact.tar" --strip-components=2 ./notebooks
          git add --all
          git -c user.name=github-actions -c user.email=github-actions@users.noreply.github.com \
            commit --message "Notebooks of $GITHUB_SHA"
          git push --force origin notebooks

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    needs: test
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
