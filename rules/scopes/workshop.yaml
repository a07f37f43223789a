name: workshop
workflow: aidlc
description: The method from Inception on, with light tests, for teaching
depth: standard
test_strategy: minimal
keywords: [workshop, workshops, lab, training, ワークショップ, ハンズオン, 研修]
stages:
  [reverse-engineering, practices-discovery, requirements-analysis, user-stories, refined-mockups,
   domain-design, units-generation, contract-design, delivery-planning, functional-design, nfr-requirements,
   nfr-design, infrastructure-design, code-generation, build-and-test, ci-pipeline, deployment-pipeline,
   environment-provisioning, deployment-execution, observability-setup, incident-response,
   performance-validation, feedback-optimization]
