# For pre-commit and prek. git-aidlc must be on PATH; docs/hooks.md has the set-up.
- id: aidlc-pre-commit
  name: git aidlc (staged changes)
  entry: git-aidlc hook pre-commit
  language: system
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
- id: aidlc-commit-msg
  name: git aidlc (commit message)
  entry: git-aidlc hook commit-msg
  language: system
  stages: [commit-msg]
  always_run: true
- id: aidlc-pre-merge-commit
  name: git aidlc (merge)
  entry: git-aidlc hook pre-merge-commit
  language: system
  stages: [pre-merge-commit]
  always_run: true
  pass_filenames: false
