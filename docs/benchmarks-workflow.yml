# Copy to .github/workflows/benchmarks.yml, and set BOARDMILL_REPOSITORY below
# to the owner/name of a public clone of boardmill. docs/regressions.md explains the choices.
name: benchmarks

on:
  pull_request:
  push:
    branches: [main]

env:
  BOARDMILL_REPOSITORY: OWNER/boardmill # here, since a pull request from a fork gets no repository variables

permissions:
  contents: read

defaults:
  run:
    shell: bash
    working-directory: project

jobs:
  gate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          path: project
          fetch-depth: 0 # the target branch, and the commits whose trailers accept a change
          persist-credentials: false
      - &fetch-boardmill
        uses: actions/checkout@v5
        with:
          repository: ${{ env.BOARDMILL_REPOSITORY }}
          path: boardmill
          persist-credentials: false
      - &set-up-go
        uses: actions/setup-go@v6
        with:
          go-version: stable
          cache-dependency-path: "*/go.sum"
      - &install-boardmill
        run: go -C ../boardmill install ./cmd/boardmill-bench
      - name: Compare with the target branch
        run: boardmill-bench compare --base HEAD^1 --format markdown | tee -a "$GITHUB_STEP_SUMMARY"

  history:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          path: project
          fetch-depth: 0 # the report orders commits by their ancestry
      - *fetch-boardmill
      - *set-up-go
      - *install-boardmill
      - name: Measure
        run: boardmill-bench run -o ../bench.txt
      - name: Extend the history
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git worktree add --detach ../store
          for attempt in 1 2 3 4 5; do
            # Start from the branch as it is now: another run may have pushed meanwhile.
            if git -C ../store fetch --depth=1 origin bench-history; then
              git -C ../store switch --detach FETCH_HEAD
            else
              git -C ../store switch --orphan "first-run-$attempt"
            fi
            boardmill-bench record ../bench.txt --history ../store/history \
              --revision "$GITHUB_SHA" --branch "$GITHUB_REF_NAME" --machine "github-$RUNNER_OS-$RUNNER_ARCH"
            git -C ../store add history
            git -C ../store commit --allow-empty -m "Record $GITHUB_SHA"
            git -C ../store push origin HEAD:refs/heads/bench-history && exit 0
            sleep "$attempt"
          done
          exit 1
      - name: Draw the history
        run: boardmill-bench report --history ../store/history -o ../history.html
      - uses: actions/upload-artifact@v4
        with:
          name: benchmark-history
          path: history.html
