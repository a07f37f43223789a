# A team's own workflow: `git aidlc start "..." --workflow decision`.
name: decision
title: Decision record
root: decisions/{date}-{label}

phases:
  - {slug: deciding, name: Deciding}

stages:
  # Its instructions are in rules/stages/decision/record.md.
  - slug: record
    number: "1"
    name: Decision Record
    phase: deciding
    lead: architect
    folder: "{root}"
    produces:
      - {name: record, sections: [Context, Options, Decision]}

  # A plan gives a stage two gates, and source may change between them.
  - slug: apply
    number: "2"
    name: Apply
    phase: deciding
    lead: developer
    instructions: aidlc/code-generation
    writes_code: true
    folder: "{root}"
    consumes: [record]
    plan:
      - {name: steps, kind: plan}
