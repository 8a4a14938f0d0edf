# Written by `agentsite init nightly`. It publishes the sessions in %folder/ to GitHub Pages.
name: Publish sessions

on:
  push:
    branches: [%branch]
  # So that ranges such as "the last 7 days" move on when nothing is pushed.
  schedule:
    - cron: "23 5 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      # if encrypted
      - name: Check the password
        env:
          AGENTSITE_PASSWORD: ${{ secrets.AGENTSITE_PASSWORD }}
        run: |
          if [ -z "$AGENTSITE_PASSWORD" ]; then
            echo "::error::A Pages site is public. Add the repository secret AGENTSITE_PASSWORD."
            exit 1
          fi
      # end
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.13"
      - name: Install agentsite
        env:
          # Never the bare name, which on PyPI is someone else's package.
          SOURCE: %source
        run: |
          python -m pip install "$SOURCE"
      - name: Build and scan the site
        # if encrypted
        env:
          AGENTSITE_PASSWORD: ${{ secrets.AGENTSITE_PASSWORD }}
        # end
        run: |
          if [ ! -d %folder ]; then
            echo "::error::No machine has pushed sessions yet."
            exit 1
          fi
          agentsite publish dir --from %folder --all --yes -o _site %options
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          path: _site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
