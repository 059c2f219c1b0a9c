// How a client answers where nothing is known of it: as the spec says.
import { ERROR, type RpcError } from "../../protocol/jsonrpc.js";
import type { FileWays, TerminalWays } from "./profile.js";

export const methodNotFound = (): RpcError => ({ code: ERROR.methodNotFound, message: "Method not found" });

export const outsideWorkspace = (): RpcError => ({
  code: ERROR.invalidParams,
  message: "path is outside the workspace",
});

export const noFile = (): RpcError => ({ code: ERROR.invalidParams, message: "path is not a file" });

export const USUAL_FILES: FileWays = {
  readsBuffers: true,
  writeResult: {},
  errors: {
    missing: () => ({ code: ERROR.notFound, message: "Resource not found" }),
    "no-file": noFile,
    "read-outside": outsideWorkspace,
    "write-outside": outsideWorkspace,
  },
};

/** For a scenario that offers a terminal in the name of a client that has none. */
export const USUAL_TERMINAL: TerminalWays = {
  shell: "as-fallback",
  keeps: "end",
  killsWith: "SIGKILL",
  statusAfterSignal: (signal) => ({ exitCode: null, signal }),
  unknownTerminal: () => ({ code: ERROR.notFound, message: "Resource not found" }),
  noProgram: (command) => ({ code: ERROR.internal, message: `There is no program ${command}` }),
};
