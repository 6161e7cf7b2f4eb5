# Judges each merge request against its base. Include this file, and set SKEWGATE_REPOSITORY to
# skewgate's git URL and SKEWGATE_REF to a tag or commit. SKEWGATE_ARGS may hold paths and flags,
# SKEWGATE_PRESETS the systems to enforce, with commas, or all, and SKEWGATE_TF_PLAN the file with
# the output of `terraform show -json`.
skewgate:
  image: rust:1.95
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  cache:
    key: skewgate-$SKEWGATE_REF
    paths: [.skewgate/bin]
  before_script:
    - export PATH="$PATH:$PWD/.skewgate/bin"
    - command -v skewgate || cargo install --locked --git "$SKEWGATE_REPOSITORY" --rev "$SKEWGATE_REF" --root .skewgate --no-track
  script:
    # A merged result is compared with what it was merged into, which may be far ahead of the diff's base.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - if [ "${CI_MERGE_REQUEST_EVENT_TYPE:-detached}" != detached ] && git rev-parse --quiet --verify HEAD^2; then base=HEAD^1; fi
    - check() { skewgate check ${SKEWGATE_ARGS:-.} ${SKEWGATE_PRESETS:+--preset "$SKEWGATE_PRESETS"} ${SKEWGATE_TF_PLAN:+--tf-plan "$SKEWGATE_TF_PLAN"} --base "$base" "$@"; }
    # The last run gives the log and the status.
    - check -o junit >skewgate.xml || true
    - check -o markdown >skewgate.md || true
    - check
  artifacts:
    when: always
    expose_as: skewgate summary
    paths: [skewgate.md]
    reports:
      junit: skewgate.xml
