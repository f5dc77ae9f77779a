# Publishes the site on GitHub Pages, and keeps its history on the branch matrix-history.
# Copy it into .github/workflows/, and put in your own test command.
# It publishes after a failed check too, so keep the gate in another workflow.
name: Pages
on:
  push:
    branches: [main]
concurrency: pages
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: npm ci
      - run: npx vitest run --reporter=json --outputFile=report.json || true
      - run: |
          file="$RUNNER_TEMP/history.jsonl"
          if git rev-parse --verify --quiet origin/matrix-history; then
            git show origin/matrix-history:history.jsonl > "$file"
          fi
          npx spec-matrix site --results report.json --history "$file" --force || [ $? = 1 ]
          cp "$file" matrix-site/
      - uses: actions/upload-pages-artifact@v4
        with:
          path: matrix-site
      - uses: actions/upload-artifact@v4
        with:
          name: history
          path: matrix-site/history.jsonl
  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - run: git switch matrix-history || git switch --orphan matrix-history
      - uses: actions/download-artifact@v5
        with:
          name: history
      - run: |
          git add history.jsonl
          git diff --cached --quiet && exit 0
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --message "Add $GITHUB_SHA"
          git push origin matrix-history
      - uses: actions/deploy-pages@v4
