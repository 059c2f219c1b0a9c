# yaml-language-server: $schema=../../acp-check.scenario.schema.json
id: tool/rounds
summary: Reasoning and text around two commands at once and one that fails; then long, empty and undecodable output, and bad calls
needs: { tools: [shell] }
steps:
  - prompt: Run the checks. {mark}
    model:
      - think: Let me think about this first. {mark}
        say: First, two at once. {mark}
        # Spaces, quotes, a backslash and letters of several bytes, all of which a careless agent mangles.
        job: [{ argument: 'Grüße, "two  words" \n 你好 👋 $& <a> & *b*' }, quick]
        tokens: { input: 1103, output: 41 }
      - think: Let me think about this first. {mark}
        say: Now the last one. {mark}
        job: failing
        tokens: { input: 1409, output: 37, cached: 1024 }
      - think: Let me think about this first. {mark}
        say: Here is the answer. {mark}
        tokens: { input: 1777, output: 29, cached: 1280 }
    permission: allow
  - prompt: Print the report. {mark}
    model:
      - job: verbose
      - say: Here is the answer. {mark}
    permission: allow
