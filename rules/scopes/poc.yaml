name: poc
workflow: aidlc
description: A quick experiment that answers one question
depth: minimal
keywords:
  [proof of concept, proof-of-concept, poc, prototype, prototypes, prototyping, spike, 概念実証, プロトタイプ, 試作]
stages: [intent-capture, reverse-engineering, requirements-analysis, code-generation, build-and-test]
