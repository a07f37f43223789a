name: git aidlc verify
description: Checks that a person approved exactly what a pull request would merge.
branding:
  icon: check-circle
  color: green

inputs:
  token:
    description: Reads the repository and, where the policy names reviewers or bots, the pull request.
    default: ${{ github.token }}
  sha256:
    description: >-
      The SHA-256 of this runner's release archive. With it, an action that is pinned to a commit
      downloads that archive instead of building from source.
    default: ""

runs:
  using: composite
  steps:
    - name: Install the verifier
      shell: bash
      env:
        AIDLC_REPOSITORY: ${{ github.server_url }}/${{ github.action_repository }}
        AIDLC_REVISION: ${{ github.action_ref }}
        AIDLC_SHA256: ${{ inputs.sha256 }}
      run: sh "$GITHUB_ACTION_PATH/integrations/install.sh" "$RUNNER_TEMP/git-aidlc"
    - name: Verify
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        AIDLC_HEAD: ${{ github.event.merge_group.head_sha || github.event.pull_request.head.sha }}
        AIDLC_QUEUE_BRANCH: ${{ github.event.merge_group.head_ref }}
      run: sh "$GITHUB_ACTION_PATH/integrations/github-verify.sh" "$RUNNER_TEMP/git-aidlc/bin/git-aidlc"
