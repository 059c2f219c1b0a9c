# yaml-language-server: $schema=../../acp-check.scenario.schema.json
id: turn/text
summary: One plain prompt
needs: { model: false }
steps:
  - prompt: "{textPrompt} {mark}"
    model: { say: "Here is the answer. {mark}" }
  # For output that comes after the response.
  - wait: 500ms
