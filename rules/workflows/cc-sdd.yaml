name: cc-sdd
title: cc-sdd
root: .kiro/specs/{label}
guidance: [.kiro/steering]
spec_json: true
code_from: implementation
merge_point: implementation

phases:
  - {slug: specification, name: Specification}
  - {slug: delivery, name: Delivery}

stages:
  - slug: requirements
    number: "1"
    name: Requirements
    phase: specification
    aliases: [spec-requirements]
    lead: product
    gate: person-or-yes
    folder: "{root}"
    produces:
      - {name: requirements, uses: [requirements, ears]}
      - {name: requirements-questions, kind: questions, optional: true}

  - slug: validate-gap
    number: "1.1"
    name: Gap Validation
    phase: specification
    lead: developer
    optional: true
    gate: none
    folder: "{root}"
    consumes: [requirements]
    produces:
      - {name: gap-analysis, sections: [Gaps, Options]}

  - slug: design
    number: "2"
    name: Design
    phase: specification
    aliases: [spec-design]
    lead: architect
    gate: person-or-yes
    tests: true
    folder: "{root}"
    consumes: [requirements]
    may_consume: [gap-analysis]
    produces:
      - {name: design, uses: [design], sections: [Overview, Components and Interfaces, Testing Strategy]}
      - {name: research, optional: true}
      - {name: design-questions, kind: questions, optional: true}

  - slug: validate-design
    number: "2.1"
    name: Design Validation
    phase: specification
    lead: architecture-reviewer
    optional: true
    gate: none
    folder: "{root}"
    consumes: [requirements, design]
    produces:
      - {name: design-validation, sections: [Verdict]}

  - slug: tasks
    number: "3"
    name: Tasks
    phase: specification
    aliases: [spec-tasks]
    lead: delivery
    gate: person-or-yes
    tests: true
    folder: "{root}"
    consumes: [requirements, design]
    may_consume: [design-validation]
    produces:
      - {name: tasks, kind: plan}

  - slug: implementation
    number: "4"
    name: Implementation
    phase: delivery
    aliases: [spec-impl, impl]
    lead: developer
    steps_from: tasks
    writes_code: true
    tests: true
    folder: "{root}"
    consumes: [requirements, design, tasks]

  - slug: validate-impl
    number: "4.1"
    name: Implementation Validation
    phase: delivery
    lead: quality
    optional: true
    gate: none
    folder: "{root}"
    consumes: [requirements, design, tasks]
    produces:
      - {name: impl-validation, sections: [Verdict]}
