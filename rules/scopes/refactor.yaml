name: refactor
workflow: aidlc
description: Change the structure and keep the behaviour
depth: minimal
keywords:
  [refactor, refactors, refactored, refactoring, clean up, cleanup, cleaning up, simplify, simplifying,
   リファクタ, リファクタリング, 整理, 簡素化]
stages: [reverse-engineering, requirements-analysis, functional-design, code-generation, build-and-test]
