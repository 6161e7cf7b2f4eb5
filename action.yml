name: skewgate
description: Judge a pull request's Kubernetes manifests, Terraform and Compose files against its base, and annotate the lines at fault
inputs:
  paths:
    description: Files and folders, one on each line
    default: .
  base:
    description: The revision to compare with; the default is what the pull request, merge group or push goes on top of
  exclude:
    description: Patterns of files and folders to leave out, as in .gitignore, one on each line
  render:
    description: Commands whose output is judged in place of the paths, one on each line
  tf-plans:
    description: Files with the output of `terraform show -json` or `tofu show -json`, one on each line
  policies:
    description: Files and folders of GatePolicies, one on each line
  presets:
    description: The systems to enforce, with commas, or all; the others only warn
  warnings-as-errors:
    description: Fail on a warning too
    default: "false"
  sarif-file:
    description: Also write SARIF to this file
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github/install" fetch'
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
    - id: source
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github/install" key >>"$GITHUB_OUTPUT"'
    - if: steps.source.outputs.key
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/skewgate
        key: skewgate-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.key }}
    - if: steps.source.outputs.key
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github/install" build'
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github/check"'
      env:
        PATHS: ${{ inputs.paths }}
        BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        EXCLUDE: ${{ inputs.exclude }}
        RENDER: ${{ inputs.render }}
        TF_PLANS: ${{ inputs.tf-plans }}
        POLICIES: ${{ inputs.policies }}
        PRESETS: ${{ inputs.presets }}
        WARNINGS_AS_ERRORS: ${{ inputs.warnings-as-errors }}
        SARIF_FILE: ${{ inputs.sarif-file }}
