name: mvp
workflow: aidlc
description: The smallest product worth shipping, without the Operation phase
depth: standard
keywords: [mvp, minimum viable, 実用最小限, 最小限の製品]
stages:
  [intent-capture, feasibility, scope-definition, rough-mockups, reverse-engineering, practices-discovery,
   requirements-analysis, user-stories, refined-mockups, domain-design, units-generation, contract-design,
   delivery-planning, functional-design, nfr-requirements, nfr-design, infrastructure-design,
   code-generation, build-and-test, ci-pipeline]
