import type { ClientProfile } from "./profile.js";
import { methodNotFound, USUAL_FILES } from "./usual-ways.js";

const RPC = "com.agentclientprotocol.rpc";

export const JETBRAINS: ClientProfile = {
  name: "jetbrains",
  title: "JetBrains",
  standsFor: "WebStorm 2026.1.2",
  knownAs: /^JetBrains\./,
  // P, as are all facts down to `files`.
  info: {
    name: "JetBrains.WebStorm",
    title: "WebStorm 2026.1.2",
    version: "2026.1.2",
    _meta: { platform: "intellij" },
  },
  capabilities: {
    fs: { readTextFile: true, writeTextFile: true },
    terminal: false,
    auth: { _meta: { gateway: true } },
    _meta: { "terminal-auth": true },
  },
  // Of January 2026.
  olderOffer: { fs: { readTextFile: false, writeTextFile: false }, terminal: false },
  ids: "from-1",
  envelope: {
    request: `${RPC}.JsonRpcRequest`,
    response: `${RPC}.JsonRpcResponse`,
    // S
    notification: `${RPC}.JsonRpcNotification`,
  },
  meta: (folder) => ({ additionalRoots: [folder] }),
  habits: ["second-initialize", "options-again"],
  // A missing file is empty. No other answer has been seen.
  files: { ...USUAL_FILES, errors: { ...USUAL_FILES.errors, missing: undefined } },
  // S
  unknownMethod: methodNotFound,
  drops: {
    // R
    "idle-text": "is reported to drop text outside a turn",
    "late-text": "is reported to drop text outside a turn, so the user never sees it",
    "login-without-var-name": "2026.1 is reported to fail on that, and not to start the agent",
    "usage-update": "builds from before March 2026, which do not name themselves, cannot decode it and log an error",
    // S
    "login-without-vars": "cannot decode the answer to initialize, and does not start the agent",
  },
  departures: {
    "no-gateway": "Its initialize has no `_meta.proxyConfig`, which would lead the agent away from the scripted model.",
  },
  unknown: [
    "the blocks in which it attaches files",
    "its other answers for files",
    "how it stops a turn, ends an agent and reopens a session",
  ],
};
