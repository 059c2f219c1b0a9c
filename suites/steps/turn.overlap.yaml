# yaml-language-server: $schema=../../acp-check.scenario.schema.json
id: turn/overlap
summary: A second prompt in the middle of a turn, and a third when both are over
steps:
  - prompt: "{longPrompt} {mark}"
    model: { say: "One, two, three, four, five, six, seven, eight. {mark}", hold: after-first-token }
    during:
      steps:
        - &chat
          prompt: "{textPrompt} {mark}"
          model: { say: "Here is the answer. {mark}" }
  - wait: 500ms
  - *chat
