# yaml-language-server: $schema=../../acp-check.scenario.schema.json
id: turn/several
summary: Three prompts in one session, each sent straight after the last response; one carries _meta
needs: { model: false }
steps:
  - prompt: "{textPrompt} {mark}"
    model: { say: "Here is the answer. {mark}" }
  - prompt: "{textPrompt} {mark}"
    model: { think: "Let me think about this first. {mark}", say: "Here is the answer. {mark}" }
  - prompt: "{textPrompt} {mark}"
    meta: { acp-check/trace: "1" }
    model: { say: "Here is the answer. {mark}" }
