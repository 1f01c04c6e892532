# Copy this file to .github/workflows/honestfuzz.yml. It runs the audit that
# honestfuzz.yaml describes in four shards, and the job "merge" gives the verdict.
#
# Set two repository variables:
#   HONESTFUZZ_CLONE_URL  where to clone honestfuzz from
#   HONESTFUZZ_COMMIT     the commit to build
name: honestfuzz

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - name: Build honestfuzz
        env:
          URL: ${{ vars.HONESTFUZZ_CLONE_URL }}
          COMMIT: ${{ vars.HONESTFUZZ_COMMIT }}
        run: |
          git clone --quiet -- "${URL:?set the variable HONESTFUZZ_CLONE_URL}" source
          git -C source checkout --quiet --detach "${COMMIT:?set the variable HONESTFUZZ_COMMIT}"
          go build -C source -o "$RUNNER_TEMP/bin/honestfuzz" ./cmd/honestfuzz
      - uses: actions/upload-artifact@v7
        with:
          name: honestfuzz-command
          path: ${{ runner.temp }}/bin/honestfuzz
          if-no-files-found: error

  shard:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3] # one entry for each shard
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: honestfuzz-command
          path: ${{ runner.temp }}/bin

      # Install or build your target here.

      - name: Run the shard
        env:
          INDEX: ${{ strategy.job-index }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          chmod +x "$RUNNER_TEMP/bin/honestfuzz"
          status=0
          "$RUNNER_TEMP/bin/honestfuzz" run --shard "$INDEX/$SHARDS" \
            --json "$RUNNER_TEMP/shards/shard-$INDEX.json" || status=$?
          # Findings (1) and an inconclusive shard (3) are for the merge to judge.
          case $status in 0 | 1 | 3) ;; *) exit "$status" ;; esac
      - uses: actions/upload-artifact@v7
        with:
          name: honestfuzz-shard-${{ strategy.job-index }}
          path: ${{ runner.temp }}/shards
          if-no-files-found: error

  merge:
    needs: shard
    # GitHub counts a skipped job as a passed check, so this one always runs.
    # Without every shard it fails.
    if: always()
    runs-on: ubuntu-24.04
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: honestfuzz-command
          path: ${{ runner.temp }}/bin
      - uses: actions/download-artifact@v8
        with:
          pattern: honestfuzz-shard-*
          merge-multiple: true
          path: ${{ runner.temp }}/shards
      - name: Merge the shards
        run: |
          chmod +x "$RUNNER_TEMP/bin/honestfuzz"
          "$RUNNER_TEMP/bin/honestfuzz" merge "$RUNNER_TEMP"/shards/shard-*.json \
            --out honestfuzz-report/findings \
            --json honestfuzz-report/report.json \
            --html honestfuzz-report/report.html \
            --junit honestfuzz-report/junit.xml \
            --sarif honestfuzz-report/report.sarif \
            --markdown honestfuzz-report/report.md
      - name: Write the job summary
        if: always() && hashFiles('honestfuzz-report/report.md') != ''
        run: cat honestfuzz-report/report.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: honestfuzz-report
          path: honestfuzz-report
      # Take this step out if the repository has no code scanning.
      - uses: github/codeql-action/upload-sarif@v4
        if: always() && hashFiles('honestfuzz-report/report.sarif') != ''
        with:
          sarif_file: honestfuzz-report/report.sarif
          category: honestfuzz
