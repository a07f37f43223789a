name: security-patch
workflow: aidlc
description: Close a vulnerability and release the fix
depth: minimal
keywords:
  [security, cve, ghsa, vulnerability, vulnerabilities, vulnerable, xss, csrf, ssrf, rce, sql injection,
   command injection, cross-site scripting, path traversal, privilege escalation, auth bypass,
   authentication bypass, open redirect, セキュリティ, 脆弱性, sqlインジェクション, コマンドインジェクション,
   クロスサイト, 権限昇格]
stages:
  [reverse-engineering, requirements-analysis, nfr-requirements, code-generation, build-and-test,
   deployment-pipeline, deployment-execution]
