name: aidlc-v1
title: AI-DLC v1
root: aidlc-docs
code_from: build-and-test
merge_point: build-and-test

phases:
  - {slug: inception, name: Inception, offers_stages: true}
  - {slug: construction, name: Construction}
  - {slug: operations, name: Operations}

stages:
  - {slug: workspace-detection, number: "1", name: Workspace Detection, phase: inception, lead: orchestrator, gate: none}

  - slug: reverse-engineering
    number: "2"
    name: Reverse Engineering
    phase: inception
    lead: developer
    instructions: aidlc/reverse-engineering
    execute_if: code exists and no current scan describes it
    skip_if: there is no code yet, or an earlier scan still matches it
    drops_when: [greenfield]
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

  - slug: requirements-analysis
    number: "3"
    name: Requirements Analysis
    phase: inception
    lead: product
    instructions: aidlc/requirements-analysis
    folder: "{root}/inception/requirements"
    offers: [user-stories]
    may_consume: [business-overview, architecture, code-structure]
    produces:
      - name: requirements
        main: true
        uses: [requirements]
        sections: [Functional Requirements, Non-Functional Requirements, Out of Scope]
        minimal_sections: [Functional Requirements]
      - {name: requirement-verification-questions, kind: questions, optional: true}

  - slug: user-stories
    number: "4"
    name: User Stories
    phase: inception
    lead: product
    execute_if: users will notice the change, or several kinds of user or complex rules are involved
    skip_if: the change is internal, or one plain fix
    consumes: [requirements]
    may_consume: [business-overview]
    plan:
      - {name: story-generation-plan, main: true, kind: plan, file: "{root}/inception/plans/story-generation-plan.md"}
      - {name: user-stories-assessment, file: "{root}/inception/plans/user-stories-assessment.md"}
      - {name: user-stories-questions, kind: questions, optional: true}
    produces:
      - {name: stories, main: true, uses: [stories]}
      - {name: personas}

  - slug: workflow-planning
    number: "5"
    name: Workflow Planning
    phase: inception
    lead: composer
    offers: [user-stories]
    consumes: [requirements]
    may_consume: [stories, architecture, component-inventory, dependencies]
    produces:
      - name: execution-plan
        main: true
        uses: [route]
        file: "{root}/inception/plans/execution-plan.md"
        sections: [Impact, Stages]
      - {name: workflow-planning-questions, kind: questions, optional: true}

  - slug: application-design
    number: "6"
    name: Application Design
    phase: inception
    lead: architect
    execute_if: components or services are added, or their responsibilities move
    skip_if: the change stays inside existing components
    offers: [units-generation]
    consumes: [requirements]
    may_consume: [stories, execution-plan, architecture, component-inventory]
    produces:
      - {name: application-design, main: true, uses: [design]}
      - {name: components, uses: [design]}
      - {name: component-methods}
      - {name: services, optional: true}
      - {name: component-dependency}
      - {name: application-design-plan, file: "{root}/inception/plans/application-design-plan.md"}
      - {name: application-design-questions, kind: questions, optional: true}

  - slug: units-generation
    number: "7"
    name: Units Generation
    phase: inception
    lead: architect
    execute_if: the work splits into several units that can be built apart
    skip_if: it is one unit
    folder: "{root}/inception/application-design"
    consumes: [requirements]
    may_consume: [stories, components, component-dependency]
    plan:
      - {name: unit-of-work-plan, main: true, kind: plan, file: "{root}/inception/plans/unit-of-work-plan.md"}
      - {name: units-generation-questions, kind: questions, optional: true}
    produces:
      - {name: unit-of-work}
      - {name: unit-of-work-dependency, main: true, kind: units}
      - {name: unit-of-work-story-map}

  - slug: functional-design
    number: "8"
    name: Functional Design
    phase: construction
    lead: architect
    per_unit: true
    execute_if: the unit adds or reshapes logic or data
    skip_if: the unit is only wiring, configuration or packaging
    consumes: [requirements]
    may_consume: [unit-of-work, unit-of-work-story-map, stories, components, component-methods]
    produces:
      - {name: business-logic-model, main: true, uses: [design]}
      - {name: business-rules, optional: true, uses: [design]}
      - {name: domain-entities, optional: true}
      - {name: frontend-components, optional: true}
      - {name: functional-design-plan, file: "{root}/construction/plans/{unit}-functional-design-plan.md"}
      - {name: functional-design-questions, kind: questions, optional: true}

  - slug: nfr-requirements
    number: "9"
    name: NFR Requirements
    phase: construction
    lead: architect
    per_unit: true
    execute_if: the unit has quality targets or security exposure, or its stack is still open
    skip_if: existing targets and the existing stack apply unchanged
    consumes: [requirements]
    may_consume: [business-logic-model, business-rules, technology-stack]
    produces:
      - {name: nfr-requirements, main: true}
      - {name: tech-stack-decisions, optional: true}
      - {name: nfr-requirements-plan, file: "{root}/construction/plans/{unit}-nfr-requirements-plan.md"}
      - {name: nfr-requirements-questions, kind: questions, optional: true}

  - slug: nfr-design
    number: "10"
    name: NFR Design
    phase: construction
    lead: architect
    per_unit: true
    execute_if: NFR Requirements set targets for this unit
    skip_if: NFR Requirements was skipped, or its targets need no design
    consumes: [nfr-requirements, tech-stack-decisions]
    may_consume: [business-logic-model]
    produces:
      - {name: nfr-design-patterns, main: true, uses: [design]}
      - {name: logical-components, optional: true}
      - {name: nfr-design-plan, file: "{root}/construction/plans/{unit}-nfr-design-plan.md"}
      - {name: nfr-design-questions, kind: questions, optional: true}

  - slug: infrastructure-design
    number: "11"
    name: Infrastructure Design
    phase: construction
    lead: aws-platform
    per_unit: true
    execute_if: the unit needs new or changed infrastructure
    skip_if: it runs and ships on what exists
    consumes: [requirements]
    may_consume: [business-logic-model, nfr-design-patterns, logical-components]
    produces:
      - {name: infrastructure-design, main: true, uses: [design]}
      - {name: deployment-architecture}
      - {name: shared-infrastructure, optional: true}
      - {name: infrastructure-design-plan, file: "{root}/construction/plans/{unit}-infrastructure-design-plan.md"}
      - {name: infrastructure-design-questions, kind: questions, optional: true}

  - slug: code-generation
    number: "12"
    name: Code Generation
    phase: construction
    lead: developer
    per_unit: true
    writes_code: true
    tests: true
    folder: "{root}/construction/{unit}/code"
    consumes: [requirements]
    may_consume:
      [unit-of-work, stories, business-logic-model, business-rules, domain-entities, nfr-design-patterns,
       infrastructure-design, code-structure]
    plan:
      - name: code-generation-plan
        main: true
        kind: plan
        file: "{root}/construction/plans/{unit}-code-generation-plan.md"
        sections: [Steps]
      - {name: code-generation-questions, kind: questions, optional: true}
    produces:
      - {name: code-summary, main: true}

  - slug: build-and-test
    number: "13"
    name: Build and Test
    phase: construction
    lead: quality
    tests: true
    consumes: [code-generation-plan, code-summary]
    may_consume: [requirements]
    produces:
      - {name: build-and-test-summary, main: true}
      - {name: build-instructions}
      - {name: unit-test-instructions}
      - {name: integration-test-instructions, optional: true}
      - {name: performance-test-instructions, optional: true}
      - {name: contract-test-instructions, optional: true}
      - {name: security-test-instructions, optional: true}
      - {name: e2e-test-instructions, optional: true}

  - {slug: operations, number: "14", name: Operations, phase: operations, lead: operations, gate: none}
