name: spec-kit
title: Spec Kit
root: specs/{date}-{label}
guidance: [.specify/memory]
code_from: implement
merge_point: implement

phases:
  - {slug: specification, name: Specification}
  - {slug: delivery, name: Delivery}

stages:
  # The constitution outlives the intent, so it is guidance and not an artifact.
  - slug: constitution
    number: "0"
    name: Constitution
    phase: specification
    lead: architect
    optional: true
    folder: "{root}"

  - slug: specify
    number: "1"
    name: Specify
    phase: specification
    lead: product
    folder: "{root}"
    produces:
      - {name: spec, uses: [requirements], sections: [User Scenarios & Testing, Requirements, Success Criteria]}
      - {name: requirements-checklist, file: checklists/requirements.md}
      - {name: specify-questions, kind: questions, optional: true}

  - slug: clarify
    number: "1.1"
    name: Clarify
    phase: specification
    lead: product
    optional: true
    gate: none
    folder: "{root}"
    consumes: [spec]
    produces:
      - {name: clarifications, kind: questions}

  # Its folder is contracts/, so that whatever is written there is approved with the plan.
  - slug: plan
    number: "2"
    name: Plan
    phase: specification
    lead: architect
    folder: "{root}/contracts"
    consumes: [spec]
    may_consume: [clarifications]
    produces:
      - {name: plan, file: "{root}/plan.md", uses: [design], sections: [Technical Context, Constitution Check]}
      - {name: research, file: "{root}/research.md"}
      - {name: quickstart, file: "{root}/quickstart.md"}
      - {name: data-model, file: "{root}/data-model.md", uses: [design], optional: true}
      - {name: plan-questions, kind: questions, file: "{root}/plan-questions.md", optional: true}

  - slug: checklist
    number: "2.1"
    name: Checklist
    phase: specification
    lead: product-lead
    optional: true
    gate: none
    folder: "{root}"
    consumes: [spec, plan]
    produces:
      - {name: quality-checklist, file: checklists/quality.md}

  - slug: tasks
    number: "3"
    name: Tasks
    phase: specification
    lead: delivery
    gate: none
    tests: true
    folder: "{root}"
    consumes: [spec, plan]
    may_consume: [research, data-model, quickstart]
    produces:
      - {name: tasks, kind: plan}

  - slug: analyze
    number: "3.1"
    name: Analyze
    phase: specification
    lead: architecture-reviewer
    optional: true
    gate: none
    folder: "{root}"
    consumes: [spec, plan, tasks]
    produces:
      - {name: analysis, sections: [Findings, Coverage]}

  - slug: implement
    number: "4"
    name: Implement
    phase: delivery
    lead: developer
    steps_from: tasks
    writes_code: true
    tests: true
    folder: "{root}"
    consumes: [spec, plan, tasks]
    may_consume: [data-model, research, quickstart, analysis]

  - slug: converge
    number: "4.1"
    name: Converge
    phase: delivery
    lead: quality
    optional: true
    gate: none
    folder: "{root}"
    consumes: [spec, plan, tasks]
    produces:
      - {name: convergence}
