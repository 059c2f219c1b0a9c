import { ERROR, type RpcError } from "../../protocol/jsonrpc.js";
import type { ClientProfile } from "./profile.js";

const internal = (details: string): RpcError => ({
  code: ERROR.internal,
  message: "Internal error",
  data: { details },
});

const outside = (path: string): RpcError => internal(`Path is outside allowed cwd subtree: ${path}`);

function missing(path: string): RpcError {
  const uri = `file://${encodeURI(path)}`;
  return { code: ERROR.notFound, message: `Resource not found: ${uri}`, data: { uri } };
}

export const ACPX: ClientProfile = {
  name: "acpx",
  title: "acpx",
  standsFor: "acpx 0.19.1",
  knownAs: /^acpx$/,
  // C, as are all facts that have no other mark.
  info: { name: "acpx", version: "0.19.1" },
  capabilities: { fs: { readTextFile: true, writeTextFile: true }, terminal: true },
  ids: "from-0",
  habits: [],
  reopening: {
    // S: the times.
    ends: [
      ["stdin", 100],
      ["SIGTERM", 1500],
    ],
    afterOpening: true,
    steps: ["resume", "set-model"],
  },
  // A mention stays text.
  mentions: ({ words, file }) => [[{ type: "text", text: `${words("look at")} @${file().name}` }]],
  files: {
    readsBuffers: false,
    joinsLines: true,
    keepsToProject: true,
    writeResult: {},
    errors: { missing, "no-file": () => internal("not a file"), "read-outside": outside, "write-outside": outside },
  },
  terminal: {
    shell: "as-fallback",
    keeps: "end",
    // S
    outputByteLimit: 65_536,
    killsWith: "SIGTERM",
    statusAfterSignal: (signal) => ({ exitCode: null, signal }),
    unknownTerminal: (id) => internal(`Unknown terminal: ${id}`),
    noProgram: (command) => internal(`spawn ${command} ENOENT`),
  },
  afterCancel: { code: ERROR.cancelled, message: "Request cancelled" },
  unknownMethod: (method) => ({
    code: ERROR.methodNotFound,
    message: `"Method not found": ${method}`,
    data: { method },
  }),
  drops: {},
  departures: {},
  unknown: ["which updates its output leaves out"],
};
