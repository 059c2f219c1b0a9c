import { ERROR } from "../../protocol/jsonrpc.js";
import type { ClientProfile } from "./profile.js";

export const CODECOMPANION: ClientProfile = {
  name: "codecompanion",
  title: "CodeCompanion",
  standsFor: "CodeCompanion.nvim 19.22.0",
  knownAs: /^CodeCompanion/,
  // C, as are all facts down to `drops`. It answers no unknown method.
  info: { name: "CodeCompanion.nvim", version: "1.0.0" },
  capabilities: { fs: { readTextFile: true, writeTextFile: true } },
  ids: "from-1",
  // S: that it does not wait for the answer to a Stop.
  habits: ["unasked-login", "prompt-behind-stop", "repeats-stopped", "dismisses-permission"],
  reopening: { ends: [["SIGTERM", 3000]], steps: ["new", "list-in-cwd", "load"] },
  // It sends no resources or links, and context comes before the user's words.
  mentions: ({ words, file, selection, image }) => [
    [
      { type: "text", text: `Sharing the following file as context: ${file().path}` },
      { type: "text", text: words("see this") },
    ],
    [image, { type: "text", text: words("describe this") }],
    [{ type: "text", text: `\`\`\`\`typescript\n${selection().text}\n\`\`\`\`\n\n${words("explain the selection")}` }],
  ],
  files: {
    readsBuffers: false,
    dropsCarriageReturns: true,
    joinsLines: true,
    writeResult: null,
    errors: {
      "no-file": () => ({
        code: ERROR.internal,
        message: "fs/read_text_file failed: EISDIR: illegal operation on a directory",
      }),
    },
  },
  hidesOptions: ["reject_always"],
  closesDialogsAtEnd: true,
  drops: {
    // C
    "late-text": "drops text outside a turn, so the user never sees it",
    "idle-text": "drops text outside a turn",
    "unknown-terminal": "shows only the call's label, and no output",
    "extension-request": "never answers a method that it does not know",
    // S
    "permission-outside-turn": "never answers it, and the user is not asked",
    "same-kind-options": "gives both one key, so the user can choose only one of them",
    "diff-not-first": "previews a diff only if it comes first, so the user approves it unseen",
    "modes-only": "reads only config options, so the user cannot choose one",
  },
  departures: {
    "valid-utf8": "A file that is no text is read with U+FFFD, where CodeCompanion sends bytes that are not UTF-8.",
    "error-words": "An error's message names no line of CodeCompanion's source.",
    reach: "It serves files beside the project only in the run's own temporary folders.",
  },
  unknown: ["what each adapter does in place of authenticate"],
};
