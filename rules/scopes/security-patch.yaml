name: security-patch
workflow: aidlc
description: Close a vulnerability and release the fix
depth: minimal
keywords: [security, cve, vulnerability, vulnerabilities, vulnerable, patch, patching, セキュリティ, 脆弱性, パッチ]
stages:
  [reverse-engineering, requirements-analysis, nfr-requirements, code-generation, build-and-test,
   deployment-pipeline, deployment-execution]
