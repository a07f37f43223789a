name: express
workflow: aidlc
description: From requirements straight to code and its release, with no design
depth: minimal
keywords: [express, lightweight]
stages:
  [reverse-engineering, requirements-analysis, code-generation, build-and-test, deployment-pipeline,
   deployment-execution, observability-setup]
