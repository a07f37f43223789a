name: aidlc
title: AI-DLC
default_scope: feature
code_from: build-and-test
merge_point: build-and-test

phases:
  - {slug: initialization, name: Initialization, number: 0}
  - {slug: ideation, name: Ideation, number: 1, offers_stages: true}
  - {slug: inception, name: Inception, number: 2, offers_stages: true}
  - {slug: construction, name: Construction, number: 3}
  - {slug: operation, name: Operation, number: 4}

stages:
  - {slug: workspace-scaffold, number: "0.1", name: Workspace Scaffold, phase: initialization, lead: orchestrator, gate: none}
  - {slug: workspace-detection, number: "0.2", name: Workspace Detection, phase: initialization, lead: orchestrator, gate: none}
  - {slug: state-init, number: "0.3", name: State Initialization, phase: initialization, lead: orchestrator, gate: none}

  - slug: intent-capture
    number: "1.1"
    name: Intent Capture & Framing
    phase: ideation
    lead: product
    supports: [architect]
    reviewer: product-lead
    produces:
      - name: intent-statement
        main: true
        sections: [Problem, Outcome, Assumptions]
        minimal_sections: [Problem, Outcome]
      - {name: stakeholder-map}
      - {name: intent-capture-questions, kind: questions, optional: true}

  - slug: market-research
    number: "1.2"
    name: Market Research
    phase: ideation
    lead: product
    execute_if: the product competes in a market, or buying is a real alternative to building
    skip_if: the work is internal and nothing on offer could replace it
    consumes: [intent-statement]
    produces:
      - {name: competitive-analysis}
      - {name: market-trends, optional: true}
      - {name: build-vs-buy, main: true, sections: [Options, Recommendation]}
      - {name: market-research-questions, kind: questions, optional: true}

  - slug: feasibility
    number: "1.3"
    name: Feasibility & Constraints
    phase: ideation
    lead: architect
    supports: [aws-platform, compliance]
    execute_if: a technical, integration or regulatory risk could sink the work
    skip_if: the team has done the same thing with the same tools
    consumes: [intent-statement]
    may_consume: [competitive-analysis, market-trends, build-vs-buy]
    produces:
      - {name: feasibility-assessment, main: true, sections: [Verdict, Evidence]}
      - {name: constraint-register, optional: true}
      - {name: raid-log}
      - {name: feasibility-questions, kind: questions, optional: true}

  - slug: scope-definition
    number: "1.4"
    name: Scope Definition
    phase: ideation
    lead: product
    supports: [delivery]
    consumes: [intent-statement]
    may_consume: [feasibility-assessment, constraint-register]
    produces:
      - {name: scope-document, main: true, sections: [In Scope, Out of Scope]}
      - {name: intent-backlog}
      - {name: scope-definition-questions, kind: questions, optional: true}

  - slug: team-formation
    number: "1.5"
    name: Team Formation
    phase: ideation
    lead: delivery
    execute_if: several people or teams must be found, or a skill is missing
    skip_if: one person or a standing team does all the work
    consumes: [scope-document, intent-backlog]
    may_consume: [feasibility-assessment]
    produces:
      - {name: team-assessment, main: true}
      - {name: skill-matrix}
      - {name: mob-composition}
      - {name: team-formation-questions, kind: questions, optional: true}

  - slug: rough-mockups
    number: "1.6"
    name: Rough Mockups
    phase: ideation
    lead: design
    supports: [product]
    reviewer: product-lead
    execute_if: people will see a new or changed interface
    skip_if: no interface changes
    consumes: [scope-document, intent-backlog, intent-statement]
    produces:
      - {name: wireframes, main: true}
      - {name: user-flow}
      - {name: rough-mockups-questions, kind: questions, optional: true}

  - slug: approval-handoff
    number: "1.7"
    name: Approval & Handoff
    phase: ideation
    lead: delivery
    supports: [product]
    consumes: [scope-document, intent-backlog, intent-statement, stakeholder-map]
    may_consume: [competitive-analysis, feasibility-assessment, constraint-register, team-assessment, wireframes]
    produces:
      - {name: initiative-brief, main: true, sections: [Recommendation, Risks]}
      - {name: decision-log}
      - {name: phase-check-ideation, file: "{root}/verification/phase-check-ideation.md"}
      - {name: approval-handoff-questions, kind: questions, optional: true}

  - slug: reverse-engineering
    number: "2.1"
    name: Reverse Engineering
    phase: inception
    lead: developer
    supports: [architect]
    mode: pipeline
    execute_if: code exists and no current scan describes it
    skip_if: there is no code yet, or the newest scan still matches it
    drops_when: [greenfield, scanned]
    folder: "{codekb}"
    produces:
      - {name: business-overview}
      - {name: architecture, main: true}
      - {name: code-structure}
      - {name: api-documentation, optional: true}
      - {name: component-inventory}
      - {name: technology-stack}
      - {name: dependencies}
      - {name: code-quality-assessment}
      - {name: reverse-engineering-timestamp}

  - slug: practices-discovery
    number: "2.2"
    name: Practices Discovery
    phase: inception
    lead: pipeline-deploy
    supports: [quality, developer, devsecops]
    mode: subagent
    execute_if: the team's way of working is unrecorded or may have changed
    skip_if: the memory already states it and the person confirms that it holds
    may_consume: [code-structure, technology-stack, dependencies, code-quality-assessment, architecture, business-overview]
    produces:
      - {name: team-practices, main: true, sections: [Way of Working, Testing Posture, Deployment, Code Style]}
      - {name: discovered-rules, optional: true}
      - {name: evidence}
      - {name: practices-discovery-timestamp}
      - {name: practices-discovery-questions, kind: questions, optional: true}

  - slug: requirements-analysis
    number: "2.3"
    name: Requirements Analysis
    phase: inception
    lead: product
    reviewer: product-lead
    offers: [user-stories]
    may_consume: [intent-statement, scope-document, team-practices, business-overview, architecture, code-structure]
    produces:
      - name: requirements
        main: true
        uses: [requirements]
        sections: [Functional Requirements, Non-Functional Requirements, Out of Scope]
        minimal_sections: [Functional Requirements]
      - {name: requirements-analysis-questions, kind: questions, optional: true}

  - slug: user-stories
    number: "2.4"
    name: User Stories
    phase: inception
    lead: product
    supports: [design, developer, quality]
    reviewer: product-lead
    mode: mob
    execute_if: users will notice the change, or several kinds of user or complex rules are involved
    skip_if: the change is internal, or one plain fix
    consumes: [requirements]
    may_consume: [team-practices, business-overview, component-inventory]
    produces:
      - {name: stories, main: true, uses: [stories]}
      - {name: personas}
      - {name: user-stories-assessment}
      - {name: traceability, kind: traceability, optional: true}
      - {name: user-stories-questions, kind: questions, optional: true}

  - slug: refined-mockups
    number: "2.5"
    name: Refined Mockups
    phase: inception
    lead: design
    supports: [product]
    reviewer: product-lead
    execute_if: an interface must be specified closely enough to build
    skip_if: no interface changes
    consumes: [wireframes, user-flow, requirements]
    may_consume: [stories, team-practices]
    produces:
      - {name: mockups, main: true}
      - {name: interaction-spec}
      - {name: design-system-mapping, optional: true}
      - {name: accessibility-checklist}
      - {name: refined-mockups-questions, kind: questions, optional: true}

  - slug: domain-design
    number: "2.6"
    name: Domain Design
    phase: inception
    aliases: [application-design, architecture-design]
    lead: architect
    supports: [aws-platform, design]
    reviewer: architecture-reviewer
    execute_if: components are added, or their responsibilities move
    skip_if: the change stays inside existing components
    offers: [units-generation]
    consumes: [requirements]
    may_consume: [stories, team-practices, architecture, component-inventory]
    produces:
      - {name: components, main: true, uses: [design], sections: [Components, Interactions]}
      - {name: decisions, optional: true}
      - {name: traceability, kind: traceability, optional: true}
      - {name: domain-design-questions, kind: questions, optional: true}

  - slug: units-generation
    number: "2.7"
    name: Units Generation
    phase: inception
    lead: architect
    supports: [delivery]
    reviewer: architecture-reviewer
    consumes: [components, requirements]
    may_consume: [decisions, stories]
    produces:
      - {name: unit-of-work}
      - {name: unit-of-work-dependency, main: true, kind: units}
      - {name: unit-of-work-story-map}
      - {name: traceability, kind: traceability, optional: true}
      - {name: units-generation-questions, kind: questions, optional: true}

  - slug: contract-design
    number: "2.8"
    name: Contract Design
    phase: inception
    lead: architect
    supports: [aws-platform]
    reviewer: architecture-reviewer
    execute_if: units call each other, or outsiders depend on an interface
    skip_if: there is one unit and no public interface changes
    consumes: [unit-of-work, unit-of-work-dependency]
    may_consume: [components, requirements]
    produces:
      - {name: contract-summary, main: true, uses: [design], sections: [Contracts, Compatibility]}
      - {name: contract-design-questions, kind: questions, optional: true}

  - slug: delivery-planning
    number: "2.9"
    name: Delivery Planning
    phase: inception
    lead: delivery
    supports: [architect]
    consumes: [requirements, components, unit-of-work, unit-of-work-dependency]
    may_consume: [stories, mockups, unit-of-work-story-map, contract-summary, team-practices]
    produces:
      - {name: bolt-plan, main: true}
      - {name: team-allocation, optional: true}
      - {name: risk-and-sequencing-rationale}
      - {name: external-dependency-map, optional: true}
      - {name: phase-check-inception, file: "{root}/verification/phase-check-inception.md"}
      - {name: delivery-planning-questions, kind: questions, optional: true}

  - slug: functional-design
    number: "3.1"
    name: Functional Design
    phase: construction
    lead: architect
    supports: [developer]
    reviewer: architecture-reviewer
    per_unit: true
    execute_if: the unit adds or reshapes logic or data
    skip_if: the unit is only wiring, configuration or packaging
    consumes: [requirements]
    may_consume: [unit-of-work, unit-of-work-story-map, stories, components, contract-summary]
    produces:
      - name: functional-spec
        main: true
        uses: [design]
        for_units: [service, spec, ui, library]
        sections: [Behaviour, Errors]
        minimal_sections: [Behaviour]
      - {name: entities, optional: true, for_units: [service, spec, library]}
      - {name: rules, optional: true, uses: [design], for_units: [service, spec, library]}
      - {name: frontend-components, optional: true, for_units: [ui]}
      - {name: traceability, kind: traceability, optional: true, for_units: [service, spec, ui, library]}
      - {name: functional-design-questions, kind: questions, optional: true}

  - slug: nfr-requirements
    number: "3.2"
    name: NFR Requirements
    phase: construction
    lead: architect
    supports: [devsecops, compliance, quality]
    reviewer: architecture-reviewer
    per_unit: true
    execute_if: the unit has quality targets or security exposure, or its stack is still open
    skip_if: existing targets and the existing stack apply unchanged
    consumes: [functional-spec, rules, requirements]
    may_consume: [contract-summary, technology-stack]
    produces:
      - {name: security-requirements, main: true}
      - {name: performance-requirements, optional: true, for_units: [service, ui]}
      - {name: scalability-requirements, optional: true, for_units: [service]}
      - {name: reliability-requirements, optional: true, for_units: [service]}
      - {name: observability-requirements, optional: true, for_units: [service]}
      - {name: tech-stack-decisions, optional: true}
      - {name: traceability, kind: traceability, optional: true}
      - {name: nfr-requirements-questions, kind: questions, optional: true}

  - slug: nfr-design
    number: "3.3"
    name: NFR Design
    phase: construction
    lead: architect
    supports: [aws-platform]
    reviewer: architecture-reviewer
    per_unit: true
    execute_if: NFR Requirements set targets for this unit
    skip_if: NFR Requirements was skipped, or its targets need no design
    consumes:
      [security-requirements, performance-requirements, scalability-requirements, reliability-requirements,
       observability-requirements, tech-stack-decisions, functional-spec]
    may_consume: [contract-summary]
    produces:
      - {name: security-design, main: true, uses: [design]}
      - {name: performance-design, optional: true, uses: [design], for_units: [service, ui]}
      - {name: scalability-design, optional: true, uses: [design], for_units: [service]}
      - {name: reliability-design, optional: true, uses: [design], for_units: [service]}
      - {name: observability-design, optional: true, uses: [design], for_units: [service]}
      - {name: logical-components, optional: true, for_units: [service, ui, library]}
      - {name: traceability, kind: traceability, optional: true}
      - {name: nfr-design-questions, kind: questions, optional: true}

  - slug: infrastructure-design
    number: "3.4"
    name: Infrastructure Design
    phase: construction
    lead: aws-platform
    supports: [devsecops, compliance]
    reviewer: architecture-reviewer
    per_unit: true
    execute_if: the unit needs new or changed infrastructure
    skip_if: it runs and ships on what exists
    consumes:
      [security-design, performance-design, scalability-design, reliability-design, observability-design,
       logical-components, components, functional-spec]
    may_consume: [contract-summary]
    produces:
      - {name: infrastructure-specification, main: true, uses: [design], for_units: [service, ui, packaging]}
      - {name: monitoring-design, optional: true, for_units: [service, ui, packaging]}
      - {name: cicd-pipeline, for_units: [service, ui, packaging, library]}
      - {name: traceability, kind: traceability, optional: true, for_units: [service, ui, packaging, library]}
      - {name: infrastructure-design-questions, kind: questions, optional: true}

  - slug: code-generation
    number: "3.5"
    name: Code Generation
    phase: construction
    lead: developer
    reviewer: architecture-reviewer
    mode: subagent
    per_unit: true
    writes_code: true
    tests: true
    consumes: [requirements]
    may_consume:
      [unit-of-work, functional-spec, entities, rules, frontend-components, contract-summary, performance-design,
       security-design, reliability-design, infrastructure-specification, mockups, interaction-spec]
    plan:
      - {name: code-generation-plan, main: true, kind: plan, sections: [Steps]}
      - {name: code-generation-questions, kind: questions, optional: true}
    produces:
      - {name: code-summary, main: true}
      - {name: unit-test-instructions}
      - {name: traceability, kind: traceability, optional: true}

  - slug: build-and-test
    number: "3.6"
    name: Build and Test
    phase: construction
    lead: quality
    supports: [devsecops]
    tests: true
    consumes: [code-generation-plan, unit-test-instructions, code-summary]
    may_consume: [requirements]
    produces:
      - {name: build-and-test-summary, main: true}
      - {name: build-test-results}
      - {name: build-instructions}
      - {name: integration-test-instructions, optional: true}
      - {name: performance-test-instructions, optional: true}
      - {name: security-test-instructions, optional: true}
      - {name: cross-unit-traceability, optional: true}

  - slug: ci-pipeline
    number: "3.7"
    name: CI Pipeline
    phase: construction
    lead: pipeline-deploy
    tests: true
    execute_if: no CI builds and tests this work yet
    skip_if: the existing CI already covers it
    consumes: [code-summary, build-and-test-summary, build-test-results]
    produces:
      - {name: ci-config, main: true}
      - {name: quality-gates}
      - {name: phase-check-construction, file: "{root}/verification/phase-check-construction.md"}
      - {name: ci-pipeline-questions, kind: questions, optional: true}

  - slug: deployment-pipeline
    number: "4.1"
    name: Deployment Pipeline
    phase: operation
    lead: pipeline-deploy
    execute_if: the way to release this work is missing or must change
    skip_if: an existing pipeline releases it as it is, or nothing is deployed
    consumes: [ci-config, quality-gates, infrastructure-specification, cicd-pipeline]
    produces:
      - {name: deployment-strategy, main: true}
      - {name: cd-config}
      - {name: rollback-runbook}
      - {name: deployment-pipeline-questions, kind: questions, optional: true}

  - slug: environment-provisioning
    number: "4.2"
    name: Environment Provisioning
    phase: operation
    lead: aws-platform
    supports: [devsecops, compliance]
    execute_if: an environment must be created or changed
    skip_if: the environments exist and fit
    consumes: [infrastructure-specification, cd-config]
    produces:
      - {name: environment-inventory, main: true}
      - {name: validation-report}
      - {name: environment-provisioning-questions, kind: questions, optional: true}

  - slug: deployment-execution
    number: "4.3"
    name: Deployment Execution
    phase: operation
    lead: pipeline-deploy
    supports: [developer]
    execute_if: a pipeline and an environment are ready and the person wants to deploy now
    skip_if: the release happens after the merge or elsewhere
    consumes: [cd-config, deployment-strategy, environment-inventory, build-test-results]
    may_consume: [rollback-runbook]
    produces:
      - {name: deployment-log, main: true}
      - {name: smoke-test-results}
      - {name: health-check-report}
      - {name: deployment-execution-questions, kind: questions, optional: true}

  - slug: observability-setup
    number: "4.4"
    name: Observability Setup
    phase: operation
    lead: operations
    execute_if: something now runs that nobody would see failing
    skip_if: existing monitoring covers it, or nothing runs as a service
    consumes: [performance-design, security-design, reliability-design, monitoring-design, infrastructure-specification]
    produces:
      - {name: slo-config}
      - {name: dashboards}
      - {name: alarms, main: true}
      - {name: log-queries}
      - {name: tracing-config, optional: true}
      - {name: anomaly-config, optional: true}
      - {name: observability-setup-questions, kind: questions, optional: true}

  - slug: incident-response
    number: "4.5"
    name: Incident Response
    phase: operation
    lead: operations
    execute_if: the work adds ways to fail that someone must respond to
    skip_if: existing runbooks cover them, or nobody operates it
    consumes: [dashboards, alarms, reliability-design, security-design, infrastructure-specification]
    produces:
      - {name: runbooks, main: true}
      - {name: incident-plan}
      - {name: escalation-matrix}
      - {name: incident-response-questions, kind: questions, optional: true}

  - slug: performance-validation
    number: "4.6"
    name: Performance Validation
    phase: operation
    lead: quality
    execute_if: load or latency targets were set
    skip_if: there are no such targets
    consumes: [performance-requirements, scalability-requirements, performance-design, scalability-design, dashboards]
    produces:
      - {name: load-test-plan}
      - {name: load-test-results, main: true}
      - {name: nfr-validation-matrix}
      - {name: performance-validation-questions, kind: questions, optional: true}

  - slug: feedback-optimization
    number: "4.7"
    name: Feedback & Optimization
    phase: operation
    lead: operations
    supports: [aws-platform]
    execute_if: the work is live and there is data to learn from
    skip_if: it has not run yet
    consumes: [dashboards, alarms, slo-config, deployment-log]
    may_consume: [load-test-results, incident-plan]
    produces:
      - {name: feedback-loop, main: true}
      - {name: slo-report}
      - {name: cost-analysis}
      - {name: drift-report}
      - {name: feedback-optimization-questions, kind: questions, optional: true}
