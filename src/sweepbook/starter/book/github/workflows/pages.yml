name: Check and publish the book

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: Check that requirements.txt says where Sweepbook is
        run: |
          if ! grep -Ei '^[^#]*sweepbook *(@|-[0-9].*\.whl)' requirements.txt | grep -qv 'OWNER/REPOSITORY'; then
            echo "::error file=requirements.txt::Fill in the line 'sweepbook @ git+https://...' of requirements.txt."
            exit 1
          fi
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - run: pip install -r requirements.txt
      - run: sweepbook diff
      - run: sweepbook build --strict
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
