name: Release data
on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:
permissions:
  contents: write
  pull-requests: write
env:
  RUSTUP_TOOLCHAIN: "1.95"
jobs:
  refresh:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: scripts/releases >"$RUNNER_TEMP/behind"
      - name: Test with the new data
        # A pull request that this token opens starts no other workflow.
        run: cargo test --locked
      - name: Propose the new data
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          { printf 'Where the catalogue is behind:\n\n'; sed 's/^/- /' "$RUNNER_TEMP/behind"; } >"$RUNNER_TEMP/body"
          cat "$RUNNER_TEMP/body" >>"$GITHUB_STEP_SUMMARY"
          if git diff --quiet; then exit; fi
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --quiet --all --message 'Refresh the release data' --message 'Releases and dates go stale.'
          git push --force origin HEAD:refs/heads/release-data
          if [[ -z $(gh pr list --head release-data --json number --jq '.[].number') ]]; then
            gh pr create --head release-data --title 'Refresh the release data' --body-file "$RUNNER_TEMP/body"
          else
            gh pr edit release-data --body-file "$RUNNER_TEMP/body"
          fi
