# Judges each merge request against its base. Include this file, and set SKEWGATE_REPOSITORY to
# skewgate's git URL and SKEWGATE_REF to a tag or commit.
skewgate:
  image: rust:1.95
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    SKEWGATE_ARGS: .
  cache:
    key: skewgate-$SKEWGATE_REF
    paths: [.skewgate/bin]
  before_script:
    - export PATH="$PATH:$PWD/.skewgate/bin"
    - command -v skewgate || cargo install --locked --git "$SKEWGATE_REPOSITORY" --rev "$SKEWGATE_REF" --root .skewgate --no-track
  script:
    # The second run gives the log and the status.
    - skewgate check $SKEWGATE_ARGS --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" -o junit >skewgate.xml || true
    - skewgate check $SKEWGATE_ARGS --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
  artifacts:
    when: always
    reports:
      junit: skewgate.xml
