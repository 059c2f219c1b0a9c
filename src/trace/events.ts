/** How far an agent must get for a scenario to make sense. Each stage includes those before it. */
export const STAGES = ["initialize", "session", "turn"] as const;
export type Stage = (typeof STAGES)[number];

export interface Budgets {
  timeoutMs?: number;
  startupTimeoutMs?: number;
  /** Present only when the user set it, which makes going over it an error. */
  cancelBudgetMs?: number;
}

export interface TraceHeader {
  acpCheckTrace: 1;
  run?: string;
  scenario?: string;
  /** The scenario's place in its run, so that saved traces are reported in the same order. */
  order?: number;
  needs?: Stage;
  budgets?: Budgets;
  scriptedModel?: boolean;
  /** The words of a command that runs this scenario again. */
  rerun?: string[];
}

export type Side = "client" | "agent";

interface Stamped {
  /** Milliseconds since the scenario's first spawn. */
  t: number;
  /** Which of the scenario's agent processes, from 1. Left out for the first. */
  process?: number;
}

export interface WireEvent extends Stamped {
  event?: undefined;
  from: Side;
  /** For bytes that are not UTF-8, a lossy reading of `base64`. */
  line: string;
  base64?: string;
  /** No newline followed. */
  unterminated?: boolean;
  /** Names a deliberate test by the client, so that the reply is judged even if the line is invalid. */
  probe?: string;
  /** On a cancel: the moment of the turn that it was aimed at. */
  moment?: string;
}

export type EffectState = "expected" | "absent" | "present" | "running" | "stopped" | "survived";

export type Observation =
  | { event: "spawn" }
  /** The process comes from another scenario, which opened `sessions`. A copy of its handshake follows. */
  | { event: "takeover"; sessions: string[] }
  | { event: "stderr"; text: string }
  | { event: "stdin-closed" }
  | { event: "stdout-closed" }
  | { event: "kill"; signal: string }
  | { event: "exit"; code?: number; signal?: string; stderrBytes?: number }
  /** No `id` means that the exit was awaited. `shortened` waits prove nothing; see pool/deadlines.ts. */
  | { event: "timeout"; id?: string | number; waitedMs: number; shortened?: boolean }
  | { event: "quiet"; ms: number }
  | { event: "stall"; ms: number }
  | { event: "orphans"; commands: string[] }
  | { event: "limit"; message: string }
  /** The model's script for the session's next prompt. `holds` says that its first step never ends by itself. */
  | { event: "script"; script: number; sessionId: string; holds: boolean }
  | ModelRequestEvent
  | { event: "model-hold"; request: number }
  | { event: "model-end"; request: number; hungUp: boolean }
  /** What the disk or the process table showed of a tool's work in the session's latest turn. */
  | { event: "effect"; sessionId: string; name: string; state: EffectState; cwd?: string; output?: string }
  | { event: "mcp"; server: string; state: McpState; canaryInArgs?: boolean }
  | { event: "skip"; outcome: Skipped; reason: string }
  | { event: "end"; interrupted?: boolean };

export type McpState = "absent" | "started" | "initialized";
export type Skipped = "not-applicable" | "not-exercised";

export interface ModelRequestEvent {
  event: "model-request";
  request: number;
  dialect: string;
  /** Absent for a side call. */
  script?: number;
  /** `text`, `tools`, `max-tokens`, `refusal`, `cut` or `http-<status>`. */
  serves: string;
  streaming?: boolean;
  toolsOffered?: number;
  text?: string;
  /** The kinds of tool that the reply calls. */
  calls?: string[];
  /** The end of the tool results that the request brought back. */
  toolResult?: string;
  /** Whether the request held the text that the script was looking for. */
  sawExpected?: boolean;
}

export type TraceEvent = WireEvent | (Observation & Stamped);

/** What the driving side writes to: an event without its time, which is stamped now unless given. */
export type Emit = (event: Omit<WireEvent, "t"> | Observation, at?: number) => void;

/** Marks values that the harness plants to see where they end up. They are never redacted. */
export const CANARY = "acp-check-canary";
