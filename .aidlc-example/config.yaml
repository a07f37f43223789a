# Every key is optional, and an unknown key is an error. `verify` and the hooks read this file from
# the trunk, so a change counts once it is merged.

# The branch that work merges into. Its local and remote refs both count.
trunk: main

# Paths that need no intent and no proof. Patterns start at the top of the repository; * stays
# within a folder and ** doesn't. .aidlc/ and the records are never exempt, and files that steer
# agents, such as AGENTS.md, only where a pattern names them.
exempt:
  - docs/**
  - "*.md"

# The least evidence that lets work merge: review, key or touch.
proof: key

# Show findings without failing the job, while a team gets used to the check.
report_only: false

# The people in each role, by their names in `approvers`.
roles:
  admins: [ann@example.com]
  security: [bob@example.com, chie@example.com]

# Who must sign a pull request that decides a stage, or gets past it in another way.
stages:
  deployment-execution: {people: 2}

# The ways past those stages that need none of their signers: a waiver of source, the scope quick,
# and any workflow that lacks them.
shortcuts: [waiver, decision]

# What a change to certain paths needs: a stage that a person approved, certain signers of the files
# as they merge, or both.
paths:
  - match: [src/auth/**]
    stage: nfr-requirements
    role: security

# What `start` uses, and proposes, where it is told no workflow and nothing points to another scope.
workflow: aidlc
scope: bugfix

# The scopes that may merge. A workflow without scopes goes by its own name.
scopes: [feature, bugfix, hotfix, security-patch, cc-sdd, decision]

# How far the route must be approved before source merges: a stage, or `unit` for one pull request
# per unit. By default the workflow says.
merge_point: build-and-test

# Who must sign a change under .aidlc/. Loosening a rule above takes that rule's signers as well.
policy_changes: {role: admins}

# The authors of a pull request don't count as its signers.
independent_signer: false

# Forge logins, each with its person's name. With `proof: review`, their approving reviews count.
# Otherwise this only tells `independent_signer` who opened a pull request.
reviewers:
  ann-at-work: ann@example.com

# Forge logins whose own pull requests need no proof, and the paths that each may change.
bots:
  dependabot[bot]: [Cargo.toml, Cargo.lock]

# Which of a person's words are committed: those meant for the record (decisions), every prompt
# (verbatim), or none (digest).
prompts: decisions

# The messages that approve a gate, besides the built-in ones. An option's label and number
# always work.
approving_phrases: [ship it, make it so]

# What `submit` runs before a stage's last gate opens. Hooks, `status` and `verify` run nothing.
commands:
  build-and-test: [cargo test]
