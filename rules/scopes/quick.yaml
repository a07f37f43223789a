name: quick
workflow: aidlc
description: A small change, with one page, one approval and one signature
depth: minimal
stages: [code-generation]
overrides:
  code-generation:
    instructions: aidlc/quick
    plan:
      - {name: code-generation-plan, kind: plan, sections: [Problem, Criteria, Steps]}
overrides_if_adopted:
  code-generation:
    instructions: aidlc/quick-code-first
    produces:
      - {name: code-generation-plan, kind: plan, sections: [Problem, Criteria, Steps]}
