spec:
  inputs:
    repository:
      description: The URL of git-aidlc's repository.
    revision:
      description: A release tag or a full commit id there.
      regex: ^(v[0-9][0-9A-Za-z.+-]*|[0-9a-f]{40})$
    stage:
      description: One of the pipeline's stages. With the last, no other job waits for a signature.
      default: test
---
# Checks that a person approved exactly what is being merged. Turn on "Pipelines must succeed".
aidlc:
  stage: $[[ inputs.stage ]]
  image: rust:1
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  # The project's defaults are for running the branch's code, and this job runs none of it.
  inherit:
    default: [tags]
    variables: false
  variables:
    GIT_STRATEGY: none
  script:
    - |
      export AIDLC_REPOSITORY='$[[ inputs.repository ]]' AIDLC_REVISION='$[[ inputs.revision ]]'
      cd "$(mktemp -d)"
      git init --quiet --object-format=sha1 source
      git -C source fetch --quiet --depth 1 "$AIDLC_REPOSITORY" "$AIDLC_REVISION"
      git -C source -c core.autocrlf=false checkout --quiet FETCH_HEAD
      sh source/integrations/install.sh verifier
    - |
      git clone --quiet --bare --no-tags --config 'remote.origin.fetch=+refs/heads/*:refs/remotes/origin/*' \
        "$CI_REPOSITORY_URL" project.git
      cd project.git
      export GIT_DIR="$PWD"
      git fetch --quiet --no-tags origin "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}"
    - |
      # The second run's exit status is the verdict.
      ../verifier/bin/git-aidlc verify --format gitlab >"$CI_PROJECT_DIR/aidlc-code-quality.json" || true
      ../verifier/bin/git-aidlc verify
  artifacts:
    when: always
    reports:
      codequality: aidlc-code-quality.json

# GitLab lets one pipeline decide a merge, so the project's jobs must share it with this one. These
# rules put jobs that have no rules of their own into it, and leave out the branch's second pipeline.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # A protected branch keeps its own pipeline, which may deploy it.
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_COMMIT_REF_PROTECTED != "true"
      when: never
    - when: always
