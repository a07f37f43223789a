# Checks that a person approved exactly what is being merged. Require the check
# "aidlc (refs/heads/<branch>)" on each protected branch, and give .github/ a code owner. Add no
# `if` and no path filter: a skipped job counts as passed.
name: aidlc

on:
  # Runs this file as the default branch has it, so a pull request can't edit its own check. The
  # action checks nothing out. A public repository must allow this event in its Actions policy.
  pull_request_target:
    # `edited` covers a change of target branch.
    types: [opened, reopened, synchronize, edited]
  pull_request_review:
    types: [submitted, dismissed]
  merge_group:

permissions:
  contents: read
  pull-requests: read

jobs:
  aidlc:
    # A check belongs to a commit, not to a pull request. With the target in its name, a pass for
    # one branch doesn't count for another.
    name: aidlc (${{ github.event.merge_group.base_ref || format('refs/heads/{0}', github.event.pull_request.base.ref) }})
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: verifier/repository@revision
