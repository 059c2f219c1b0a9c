# yaml-language-server: $schema=../../acp-check.scenario.schema.json
id: cancel/idle
summary: Cancels when no turn is running, then prompts
needs: { model: false }
steps:
  - &chat
    prompt: "{textPrompt} {mark}"
    model: { say: "Here is the answer. {mark}" }
  - notify: session/cancel
    params: { sessionId: "{sessionId}" }
  - wait: 300ms
  - *chat
