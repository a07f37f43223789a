name: bugfix
workflow: aidlc
description: Find the cause of a defect, fix it and keep it fixed
depth: minimal
keywords:
  [fix, fixes, fixed, fixing, bug, bugs, bugfix, hotfix, broken, crash, crashes, regression, バグ, 不具合, 修正,
   を直す, を直し]
stages: [reverse-engineering, requirements-analysis, code-generation, build-and-test]
