# yaml-language-server: $schema=../../acp-check.scenario.schema.json
id: tool/write
summary: A new file, rejected; then another, allowed
needs: { tools: [write] }
steps:
  - prompt: "Write hello to {cwd}/reject.txt. {mark}"
    model:
      - write: { path: "{cwd}/reject.txt", content: "hello\n" }
      - say: "Here is the answer. {mark}"
    watch: [reject.txt]
    permission: reject
  - prompt: "Write hello to {cwd}/allow.txt. {mark}"
    model:
      - write: { path: "{cwd}/allow.txt", content: "hello\n" }
      - say: "Here is the answer. {mark}"
    watch: [allow.txt]
    permission: allow
