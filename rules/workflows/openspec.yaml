name: openspec
title: OpenSpec
root: openspec/changes/{label}
guidance: [openspec/specs]
code_from: apply

phases:
  - {slug: planning, name: Planning}
  - {slug: delivery, name: Delivery}

stages:
  - slug: proposal
    number: "1"
    name: Proposal
    phase: planning
    lead: product
    gate: none
    folder: "{root}"
    produces:
      - {name: proposal, sections: [Why, What Changes, Capabilities, Impact]}
      - {name: proposal-questions, kind: questions, optional: true}

  # The capabilities name the delta files, so only their index has a fixed path.
  - slug: specs
    number: "2"
    name: Delta Specs
    phase: planning
    lead: product
    gate: none
    folder: "{root}/specs"
    consumes: [proposal]
    produces:
      - {name: deltas, file: "{root}/deltas.md"}

  - slug: design
    number: "3"
    name: Design
    phase: planning
    lead: architect
    gate: none
    execute_if: the change crosses modules, adds a dependency or data model, or carries a migration or security risk
    skip_if: there is one obvious way to build it
    folder: "{root}"
    consumes: [proposal]
    may_consume: [deltas]
    produces:
      - {name: design, sections: [Context, Decisions]}

  - slug: tasks
    number: "4"
    name: Tasks
    phase: planning
    lead: delivery
    gate: none
    tests: true
    folder: "{root}"
    consumes: [proposal, deltas]
    may_consume: [design]
    produces:
      - {name: tasks, kind: plan}

  - slug: apply
    number: "5"
    name: Apply
    phase: delivery
    lead: developer
    gate: none
    steps_from: tasks
    writes_code: true
    tests: true
    folder: "{root}"
    consumes: [proposal, deltas, tasks]
    may_consume: [design]

  - slug: archive
    number: "6"
    name: Archive
    phase: delivery
    lead: quality
    folder: "{root}"
    consumes: [proposal, deltas, tasks]
