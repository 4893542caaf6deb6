name: peaks prove
description: Shows that a pull request's tests fail without its change, and that it breaks none.
branding:
  icon: check-circle
  color: green
inputs:
  base:
    description: The branch or commit to compare with. By default, the pull request's target.
    default: ${{ github.base_ref || github.event.merge_group.base_sha || github.event.repository.default_branch }}
  type:
    description: feature, bugfix, refactor, config, docs or chore. By default, the lightest that fits the changed files.
    default: ""
  working-directory:
    description: The project's folder.
    default: .
runs:
  using: composite
  steps:
    - name: Prove the change
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        TYPE: ${{ inputs.type }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
