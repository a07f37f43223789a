# What `git aidlc run` does around each stage. An entry of `before` is a stage that is off the
# route, run by itself, or else a prompt in this folder.
requirements:
  draft: brief.md
  before: [prerequisites]
  validate: true
design:
  before: [reflect, validate-gap]
  validate: true
tasks:
  before: [reflect]
  validate: true
implementation:
  validate: true
