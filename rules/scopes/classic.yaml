name: classic
workflow: aidlc
description: Inception and Construction, as far as Build and Test
depth: standard
stages:
  [reverse-engineering, practices-discovery, requirements-analysis, user-stories, refined-mockups,
   domain-design, units-generation, contract-design, delivery-planning, functional-design, nfr-requirements,
   nfr-design, infrastructure-design, code-generation, build-and-test]
