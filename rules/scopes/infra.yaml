name: infra
workflow: aidlc
description: Infrastructure, pipelines and environments
depth: standard
keywords: [infrastructure, infra, deploy, deploys, deploying, deployment, インフラ, デプロイ]
stages:
  [practices-discovery, requirements-analysis, nfr-requirements, nfr-design, infrastructure-design,
   ci-pipeline, deployment-pipeline, environment-provisioning, deployment-execution, observability-setup]
