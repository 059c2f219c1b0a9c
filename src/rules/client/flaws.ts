import type { Flaw } from "../../client/profiles/profile.js";
import type { Violation } from "../../judge/engine/rule.js";
import { MODES_UNSHOWN } from "../origins.js";

export type FlawInfo = Pick<Violation, "severity" | "rank" | "origin" | "mayFollow"> & {
  /** What the agent did, as a sentence with no full stop. */
  did: string;
  fix: string;
};

const AFTER_RESULT = "Send the result of session/new first, and its updates after that.";
const AS_OPTION =
  'Offer the same choices as a config option with "category": "mode". Keep `modes` beside it for other clients.';

/** Each is a warning unless it says otherwise, and joins the block of a general rule that has found the same. */
export const FLAWS: Record<Flaw, FlawInfo> = {
  "early-commands": {
    did: "The slash commands came before the result of session/new, and never again",
    severity: "error",
    rank: "broken",
    fix: AFTER_RESULT,
    mayFollow: ["session/update-before-response"],
  },
  "early-update": {
    did: "An update came before the result of session/new",
    fix: AFTER_RESULT,
    mayFollow: ["session/update-before-response"],
  },
  "idle-text": {
    did: "A message came while no turn was running",
    severity: "note",
    fix: "Keep what the user must read for the next turn.",
  },
  "late-text": {
    did: "A message came after its turn had ended",
    fix: "Wait until every update has been written before answering the prompt.",
    mayFollow: ["turn/late-output", "cancel/late-update"],
  },
  "unannounced-update": {
    did: "A tool_call_update names a call that the client has not been told of",
    fix: "Send a tool_call with the id first.",
    mayFollow: ["tool/announced"],
  },
  "reused-id": {
    did: "A new tool call has the id of one that had ended",
    fix: "Give each call an id of its own within the session.",
    mayFollow: ["tool/unique-id"],
  },
  "unknown-status": {
    did: "A tool call has a status that the schema does not define",
    fix: "Use pending, in_progress, completed or failed.",
    mayFollow: ["schema/valid"],
  },
  "unknown-terminal": {
    did: "A tool call holds a terminal that the client does not have",
    fix: "Show only a terminal that terminal/create has given you, before you release it. Otherwise put the output in text content.",
    mayFollow: ["tool/terminal-id"],
  },
  "early-output": {
    did: "A tool_call has _meta.terminal_output",
    fix: "Open the terminal with _meta.terminal_info in the tool_call, and send its output in a tool_call_update.",
  },
  "untitled-permission": {
    did: "A permission request is about a call that was never announced, and gives it no title",
    severity: "error",
    rank: "broken",
    fix: "Announce the call with a tool_call first, or put its title in the request.",
    mayFollow: ["tool/announced"],
  },
  "command-not-in-title": {
    did: "Permission is asked for a command that is only in rawInput",
    rank: "unsafe",
    fix: "Put the command itself in the call's title.",
  },
  "permission-outside-turn": {
    did: "Permission was asked while no turn was running",
    rank: "broken",
    fix: "Ask only during a turn, and keep the turn open until it is answered.",
  },
  "same-kind-options": {
    did: "A permission request has two options of one kind",
    severity: "note",
    fix: "Offer one option of each kind, or make sure that either will do.",
  },
  "diff-not-first": {
    did: "A permission request has a diff behind other content",
    severity: "note",
    fix: "Put the diff first.",
  },
  "modes-only": {
    did: "A choice of modes is offered only as `modes`",
    rank: "broken",
    fix: AS_OPTION,
    origin: MODES_UNSHOWN,
  },
  "modes-beside-options": {
    did: "A choice of modes is offered only as `modes`, beside config options",
    rank: "broken",
    fix: AS_OPTION,
    origin: MODES_UNSHOWN,
  },
  "extension-request": {
    did: "The agent sent a request that is no part of the protocol",
    rank: "broken",
    fix: "Send such a request only to a client that has offered it in _meta, or give up on its answer after a moment.",
  },
  "login-without-vars": {
    did: 'An auth method of type "env_var" has no `vars`',
    severity: "error",
    rank: "broken",
    fix: 'Leave "type" out of that auth method, or give it both `vars` and `varName`.',
  },
  "login-without-var-name": {
    did: 'An auth method of type "env_var" has no `varName`',
    rank: "broken",
    fix: 'Leave "type" out of that auth method, or give it both `vars` and `varName`.',
  },
  "usage-update": {
    did: "The agent sends usage_update",
    severity: "note",
    fix: "To spare those builds, leave it out for a client that gives no clientInfo.",
  },
};
