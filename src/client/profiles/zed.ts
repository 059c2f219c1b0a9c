import type { ContentBlock } from "@agentclientprotocol/sdk";
import { ERROR, type RpcError } from "../../protocol/jsonrpc.js";
import type { ClientProfile, Mentioned } from "./profile.js";
import { methodNotFound } from "./usual-ways.js";

const internal = (data: string): RpcError => ({ code: ERROR.internal, message: "Internal error", data });
const invalid = (data: string): RpcError => ({ code: ERROR.invalidParams, message: "Invalid params", data });

/** C: each mention stands where it was typed, so a prompt need not begin with text, and a text may be one space. */
function mentions(mentioned: Mentioned): ContentBlock[][] {
  const { words, file, selection, folder, image, imageFile, takesResources } = mentioned;
  const text = (typed: string): ContentBlock => ({ type: "text", text: typed });
  const link = ({ name, uri }: { name: string; uri: string }): ContentBlock => ({ type: "resource_link", name, uri });
  const attached = (item: { name: string; uri: string; text: string }): ContentBlock =>
    takesResources ? { type: "resource", resource: { text: item.text, uri: item.uri } } : link(item);
  const lines = selection();
  // S: what is no file has an address of Zed's own.
  const diagnostics = { uri: "zed:///agent/diagnostics", text: words("error: `door` is never used") };
  return [
    [attached({ ...lines, uri: `${lines.uri}#L${lines.from}:${lines.to}` }), text(words("  explain"))],
    [text(words("see ")), attached(file()), text(" "), link(folder()), text(" ")],
    [text(words("describe ")), { ...image, uri: imageFile() }],
    // R: newer builds give a pasted image an address.
    [{ ...image, uri: "zed:///agent/pasted-image?name=Image" }, text(words(" what is this?"))],
    ...(takesResources ? [[text(words("mend ")), { type: "resource", resource: diagnostics } as const]] : []),
  ];
}

export const ZED: ClientProfile = {
  name: "zed",
  title: "Zed",
  standsFor: "Zed 1.5.4 and later",
  knownAs: /^zed$/,
  info: { name: "zed", title: "Zed", version: "1.5.4" },
  capabilities: {
    // C
    fs: { readTextFile: true, writeTextFile: true },
    terminal: true,
    _meta: { terminal_output: true, "terminal-auth": true },
    // P
    auth: { terminal: true },
    // S
    elicitation: { form: {}, url: {} },
    session: { configOptions: { boolean: {} }, compaction: {}, notices: {} },
  },
  // P
  ids: "uuid",
  // C
  habits: ["prompt-behind-stop", "selects-by-uri", "unsaved-edits"],
  // C: on each change of thread. It loads, though resume is offered.
  reopening: { ends: [["SIGKILL", 0]], inMidTurn: true, steps: ["load", "list"] },
  mentions,
  // C
  files: {
    readsBuffers: true,
    dropsCarriageReturns: true,
    formats: true,
    keepsToProject: true,
    writeResult: {},
    errors: {
      "past-end": (_, lines) => invalid(`Attempting to read beyond the end of the file, line ${lines}:0`),
      binary: () => internal("Binary files are not supported"),
      "no-file": (path) => internal(`reading bytes of the file ${JSON.stringify(path)}`),
      "read-outside": (uri) => ({ code: ERROR.notFound, message: "Resource not found", data: { uri } }),
      "write-outside": () => internal("invalid path"),
    },
  },
  // C: a Stop leaves a command running.
  terminal: {
    shell: "always",
    env: { PAGER: "", GIT_PAGER: "cat", TERM: "xterm-256color" },
    screenLines: 6,
    keeps: "start",
    whileRunning: null,
    killsWith: "SIGKILL",
    statusAfterSignal: (signal) => ({ exitCode: 1, signal: signal === "SIGKILL" ? "Killed" : signal }),
    unknownTerminal: () => internal("Terminal not found"),
  },
  // C
  untitledPermission: invalid("title is required for a tool call"),
  unknownMethod: methodNotFound,
  drops: {
    // C
    "unannounced-update": 'shows a failed row, "Tool call not found", in its place',
    "reused-id": "puts the new call in the place of the earlier one, which the user no longer sees",
    "unknown-status": "drops the whole message",
    "unknown-terminal": "drops the whole tool call",
    "untitled-permission": "answers with error -32602, and the user is never asked",
    // C for the card, and R for the harm
    "command-not-in-title": "shows only the title, so the user approves a command that they have not seen",
    // S, and C for the refusal
    "early-commands": "drops the list, and then refuses each slash command as unknown",
    // S
    "early-update": "drops it",
    "early-output": "reads that key only in a tool_call_update, so the output is not shown",
    "modes-beside-options": "ignores `modes` where there are config options, so the user cannot choose one",
  },
  departures: {
    "newer-offer": "It offers what 1.5.4 and the later source do, which is more than the captured 0.226.4.",
    ids: "Its ids are UUIDs, as in 1.5.4. The captured 0.226.4 counts from 0.",
    "error-words": "A shell's own messages name it otherwise.",
    "bad-paths":
      "A relative path, or a cwd that is no folder, gets error -32602. Zed answers the first with -32002, and runs the second in a folder of its own.",
    "no-tty": "A command's stdout is a pipe, where Zed's is a TTY.",
  },
  unknown: ["what its formatters do to each language", "what a write does to a file with CRLF"],
};
