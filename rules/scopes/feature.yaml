name: feature
workflow: aidlc
description: A new capability, from the idea to running it
depth: standard
stages:
  [intent-capture, market-research, feasibility, scope-definition, team-formation, rough-mockups,
   approval-handoff, reverse-engineering, practices-discovery, requirements-analysis, user-stories,
   refined-mockups, domain-design, units-generation, contract-design, delivery-planning, functional-design,
   nfr-requirements, nfr-design, infrastructure-design, code-generation, build-and-test, ci-pipeline,
   deployment-pipeline, environment-provisioning, deployment-execution, observability-setup,
   incident-response, performance-validation, feedback-optimization]
