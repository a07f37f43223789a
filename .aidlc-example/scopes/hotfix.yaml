# A team's own scope: `git aidlc start "..." --scope hotfix`. A file named after a built-in scope replaces it.
name: hotfix
workflow: aidlc
description: Mend an outage now, with no scan of the code
depth: minimal
test_strategy: standard
keywords: [hotfix, outage]
stages: [requirements-analysis, code-generation, build-and-test]
