// The cases of the rules on auth status, titles, notices and compaction.
import * as t from "../support/traces.js";

const { OPEN, PLAIN, S, ok, error, request, update } = t;

const WITH_STATUS = t.greeted({ agentCapabilities: { auth: { status: {} } } });
const status = (state, more = {}) => [request("auth/status"), ok({ state, ...more })];
const account = (label) => [WITH_STATUS, status("authenticated", { accounts: [{ label }] })];
const announces = (state) => t.says({ method: "auth/status_update", params: { state } });
const notice = (severity = "info") => update("notice", { severity, title: "Mind this" });
const compaction = (status, compactionId = "c1") => update("compaction_update", { compactionId, status });
const ASKS_MODEL = [t.newSession(), t.script(), t.prompt(), t.serves("text"), t.chunk(), t.stop()];

export const AUTH_STATUS_CASES = {
  "auth/status": {
    passes: [WITH_STATUS, status("unauthenticated")],
    fails: {
      "auth-required": [WITH_STATUS, request("auth/status"), error(-32000)],
      refused: [WITH_STATUS, request("auth/status"), error(-32601)],
    },
    unexercised: WITH_STATUS,
  },
  "auth/status-secrets": {
    passes: account("Key …-key"),
    fails: { key: account("Key acp-check-canary-key") },
    unexercised: WITH_STATUS,
    header: { ...t.SCENARIO, scriptedModel: true },
  },
  "auth/status-state": {
    passes: [
      WITH_STATUS,
      status("unauthenticated"),
      status("unauthenticated"),
      request("authenticate", { methodId: "a" }),
      ok(),
      ASKS_MODEL,
    ],
    fails: {
      changed: [WITH_STATUS, status("unauthenticated"), status("authenticated")],
      unauthenticated: [WITH_STATUS, status("unauthenticated"), ASKS_MODEL],
      not_required: [WITH_STATUS, status("not_required"), request("session/new", t.NEW), error(-32000)],
    },
    unexercised: [
      WITH_STATUS,
      status("unknown"),
      status("authenticated"),
      request("session/new", t.NEW),
      error(-32000),
    ],
    header: t.SCENARIO,
  },
  "auth/status-update": {
    passes: [WITH_STATUS, announces("unknown"), announces("authenticated")],
    fails: {
      unadvertised: [OPEN, announces("authenticated")],
      repeated: [WITH_STATUS, announces("authenticated"), announces("authenticated")],
    },
    unexercised: WITH_STATUS,
  },
  "schema/reserved-value": {
    passes: [OPEN, notice("_own"), compaction("failed"), status("not_required")],
    fails: {
      "severity warn": [OPEN, notice("warn")],
      "status done": [OPEN, compaction("done")],
      "state logged_in": [WITH_STATUS, status("logged_in")],
    },
    unexercised: PLAIN,
  },
};

const WITH_TITLES = t.opened({ sessionCapabilities: { title: {}, list: {}, close: {} } });
const rename = (title = " Name ") => request("session/set_title", { ...S, title });
const NAMED = [WITH_TITLES, rename(), ok({ title: "Name" })];
const listed = (title) => [request("session/list"), ok({ sessions: [{ ...S, cwd: "/work", title }] })];
const titled = (title) => update("session_info_update", { title });
const loading = (...replay) => [
  t.opened({ loadSession: true }),
  [t.prompt(), notice(), t.chunk(), t.stop()],
  [request("session/load", { ...S, ...t.NEW }), replay, ok()],
];

export const TITLE_AND_NOTICE_CASES = {
  "session/title": {
    passes: NAMED,
    fails: {
      refused: [WITH_TITLES, rename(), error(-32601)],
      "refused = warning": [WITH_TITLES, rename(), error(-32602)],
      inactive: [WITH_TITLES, request("session/close", S), ok(), rename(), error(-32002)],
    },
    unexercised: [WITH_TITLES, request("session/set_title", { sessionId: "other", title: "Name" }), error(-32002)],
    header: t.SCENARIO,
  },
  "session/title-kept": {
    passes: [NAMED, listed("Name"), rename("Next"), titled("Next"), ok({ title: "Next" }), listed("Next")],
    fails: {
      listed: [NAMED, rename(""), error(-32602), listed("Hi")],
      replaced: [NAMED, t.prompt(), titled("A greeting"), t.stop()],
    },
    unexercised: [
      NAMED,
      request("session/prompt", { ...S, prompt: [{ type: "text", text: "/rename B" }] }),
      titled("B"),
      t.stop(),
    ],
  },
  "session/replay-notices": {
    passes: loading(notice(), t.userChunk("Hi"), t.chunk(), notice()),
    fails: { replayed: loading(t.userChunk("Hi"), notice(), t.chunk()) },
    unexercised: [OPEN, notice()],
  },
};

const COMPACT = [
  update("available_commands_update", { availableCommands: [{ name: "compact", description: "Compacts" }] }),
  request("session/prompt", { ...S, prompt: [{ type: "text", text: "/compact" }] }),
];
const compacting = (id) => [t.prompt(), compaction("in_progress", id), compaction("completed", id), t.stop()];

export const COMPACTION_CASES = {
  "turn/compaction": {
    passes: [
      OPEN,
      compacting("c1"),
      compacting("c2"),
      COMPACT,
      compaction("in_progress", "c3"),
      t.stop(),
      compaction("failed", "c3"),
      t.QUIET,
    ],
    fails: {
      "reused-id": [OPEN, compacting("c1"), compacting("c1")],
      unfinished: [OPEN, COMPACT, compaction("in_progress"), t.stop(), t.QUIET],
    },
    unexercised: [OPEN, t.prompt(), compaction("in_progress"), t.stop(), t.QUIET],
  },
};
