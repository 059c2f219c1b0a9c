// A TypeScript program for release 36bc645, and never to be changed: it names every field that the release's types reached.
import type { ClientCapabilities, ContentBlock, McpServer } from "@agentclientprotocol/sdk";
import {
  type CheckOptions,
  type Connection,
  check,
  converse,
  type Driver,
  defineRule,
  defineScenario,
  type Finding,
  type Job,
  lint,
  type ModelStep,
  type PromptOptions,
  type Reply,
  type Report,
  type Rule,
  type RunningTurn,
  type Scenario,
  type Session,
  type TurnResult,
  UsageError,
} from "acp-check";

/** The name of each field that is gone, or that no longer gives what it did. */
type Gives<Now, Then> = {
  [Key in keyof Then]-?: Key extends keyof Now ? (Now[Key] extends Then[Key] ? never : Key) : Key;
}[keyof Then];
/** The same for what a program writes. A new field that must be written counts too. */
type Takes<Now, Then> =
  | { [Key in keyof Then]-?: Key extends keyof Now ? (Then[Key] extends Now[Key] ? never : Key) : Key }[keyof Then]
  | (Then extends Now ? never : "a new field");
type None<Lost extends never> = Lost;

type At<Holder, Key extends keyof Holder> = NonNullable<Holder[Key]>;
type Argument<Verb extends (...list: never[]) => unknown, Index extends number> = NonNullable<Parameters<Verb>[Index]>;
type JsonObject = Record<string, unknown>;
type Listeners = ReturnType<Rule["create"]>;
type Payload<Name extends keyof Listeners> = Parameters<At<Listeners, Name>>[0];
type Observed<Name> = Extract<Payload<"observation">, { event: Name }>;
type RuleContext = Parameters<Rule["create"]>[0];
type Fault = Parameters<RuleContext["report"]>[0];
type Conversation = RuleContext["conversation"];
type TraceHeader = At<Conversation, "header">;
type Budgets = At<TraceHeader, "budgets">;
type Excerpt = ReturnType<RuleContext["here"]>;
type Process = Payload<"process">;
type Exit = At<Process, "exit">;
type Turn = Payload<"turn">;
type TurnSession = Turn["session"];
type Timeout = At<Turn, "timeout">;
type Cancel = At<Turn, "cancel">;
type ToolCall = Turn["toolCalls"][number];
type Permission = Turn["permissions"][number];
type ModelCall = Turn["modelCalls"][number];
type Effect = Turn["effects"][number];
type Request = Payload<"request" | "settled">;
type Restore = At<TurnSession, "restore">;
type Replayed = Restore["before"];
type WireEvent = Payload<"oddLine">["event"];
type AgentMessage = Payload<"message">;
type SchemaProblem = At<AgentMessage, "problem">;
type Update = Payload<"update">;
type ToolEvent = Payload<"toolCall">;
type AgentRequest = Payload<"agentRequest">;
type StrayReply = Payload<"strayReply">;
type InitializeOptions = Argument<Driver["open"], 0>;
type RequestOptions = Argument<Connection["request"], 2>;
type CancelOptions = Argument<RunningTurn["cancel"], 0>;
type ConfigOption = Session["options"][number];
type Prompts = Driver["prompts"];
type RpcError = At<Reply, "error">;
type BaselineEntry = Report["staleBaseline"][number];
type Evidence = Finding["evidence"][number];
type RuleResult = Report["rules"][number];
type ScenarioResult = Report["scenarios"][number];
type Cancellation = Report["cancellations"][number];
type StopReasonRow = Report["stopReasons"][number];

export type Surface = [
  None<
    Takes<
      Rule,
      {
        unexercised?: string;
        needsModel?: boolean;
        feature?: string;
        create(context: RuleContext): Listeners;
        id: string;
        severity: "error" | "warning" | "note";
        summary: string;
        fix: string;
        source?: string;
        covers?: string[];
      }
    >
  >,
  None<
    Gives<
      RuleContext,
      {
        conversation: Conversation;
        pass(): void;
        report(fault: Fault): void;
        notExercised(reason: string): void;
        notApplicable(reason: string): void;
        here(): Excerpt;
      }
    >
  >,
  None<
    Takes<
      Fault,
      {
        subject: string;
        message: string;
        severity?: "error" | "warning" | "note";
        fix?: string;
        evidence?: (Excerpt | undefined)[];
        stderr?: string[];
      }
    >
  >,
  None<
    Gives<
      Conversation,
      {
        header?: TraceHeader;
        connection: Process;
        connections: readonly Process[];
        turns: readonly Turn[];
        restores: readonly Restore[];
        agentMessages: number;
        sessionsOpened: number;
        setbacks: readonly Request[];
        limit?: string;
      }
    >
  >,
  None<
    Gives<
      TraceHeader,
      {
        acpCheckTrace: 1;
        run?: string;
        scenario?: string;
        order?: number;
        needs?: "initialize" | "session" | "turn";
        budgets?: Budgets;
        scriptedModel?: boolean;
        rerun?: readonly string[];
      }
    >
  >,
  None<Gives<Budgets, { timeoutMs?: number; startupTimeoutMs?: number; cancelBudgetMs?: number }>>,
  None<
    Gives<
      Excerpt,
      { event: number; t: number; from: "client" | "agent" | "model" | "stderr" | "harness"; text: string }
    >
  >,
  None<
    Gives<
      Process,
      {
        offered?: JsonObject;
        greeting?: JsonObject;
        otherVersion?: number;
        authenticated: boolean;
        sessions: ReadonlyMap<string, TurnSession>;
        earlierSessions: readonly string[];
        garbledAt: number;
        lastOutputT: number;
        stderr: readonly string[];
        stdinClosedAt?: Excerpt;
        signalled?: boolean;
        exit?: Exit;
      }
    >
  >,
  None<
    Gives<
      Exit,
      { at: Excerpt; how: string; unprompted: boolean; silentMs: number; awaited?: Request; stderrBytes?: number }
    >
  >,
  None<
    Gives<
      Turn,
      {
        session: TurnSession;
        prompt: string;
        attachments: readonly string[];
        previous?: Turn;
        afterCancel?: "idle" | "turn";
        script?: { holds: boolean };
        cancel?: Cancel;
        disturbedBy?: "close" | "cancel-request" | "overlap" | "eof" | "timeout";
        alongside: ReadonlySet<string>;
        garbled: boolean;
        stopReason?: string;
        invalid?: boolean;
        outputs: number;
        firstOutputAt?: Excerpt;
        text: string;
        chunkEnds: readonly number[];
        textCut: boolean;
        plans: number;
        toolCalls: readonly ToolCall[];
        permissions: readonly Permission[];
        modelCalls: readonly ModelCall[];
        effects: readonly Effect[];
        connection: Process;
        probe?: string;
        at: Excerpt;
        ending?: "result" | "error" | "timeout" | "exit" | "garbled" | "abandoned";
        endedAt?: Excerpt;
        error?: RpcError;
        timeout?: Timeout;
      }
    >
  >,
  None<
    Gives<
      TurnSession,
      {
        id: string;
        cwd?: string;
        closed: boolean;
        openTurns: readonly Turn[];
        lastTurn?: Turn;
        toolCalls: ReadonlyMap<string, ToolCall>;
        restore?: Restore;
        lastCancel?: "idle" | "turn";
        settings: JsonObject;
      }
    >
  >,
  None<
    Gives<
      Timeout,
      { at: Excerpt; waitedMs: number; silentMs: number; stderr: readonly string[]; answered?: "late" | "after-eof" }
    >
  >,
  None<Gives<Cancel, { at: Excerpt; moment: string; heldBy?: "permission" | "model" | "command"; stalledMs: number }>>,
  None<Gives<ToolCall, { id: string; at: Excerpt; announced: boolean; kind?: string; status: string }>>,
  None<
    Gives<
      Permission,
      {
        at: Excerpt;
        toolCallId?: string;
        paths: readonly string[];
        about: string;
        answer?: "allowed" | "rejected" | "error" | "unoffered" | "cancelled";
        answeredAt?: Excerpt;
        withdrawn?: boolean;
      }
    >
  >,
  None<
    Gives<
      ModelCall,
      {
        at: Excerpt;
        heldAt?: Excerpt;
        endedAt?: Excerpt;
        hungUp?: boolean;
        textLengthAtEnd?: number;
        event: "model-request";
        request: number;
        dialect: string;
        script?: number;
        serves: string;
        streaming?: boolean;
        toolsOffered?: number;
        text?: string;
        calls?: readonly string[];
        toolResult?: string;
        sawExpected?: boolean;
      }
    >
  >,
  None<
    Gives<
      Effect,
      {
        name: string;
        state: "expected" | "absent" | "present" | "running" | "stopped" | "survived";
        at: Excerpt;
        cwd?: string;
        output?: string;
      }
    >
  >,
  None<
    Gives<
      Request,
      {
        id: unknown;
        method: string;
        params: JsonObject;
        wellFormed: boolean;
        result?: JsonObject;
        resultInvalid?: boolean;
        session?: TurnSession;
        turn?: Turn;
        connection: Process;
        probe?: string;
        at: Excerpt;
        ending?: "result" | "error" | "timeout" | "exit" | "garbled" | "abandoned";
        endedAt?: Excerpt;
        error?: RpcError;
        timeout?: Timeout;
      }
    >
  >,
  None<Gives<Restore, { request: Request; history: readonly Turn[]; before: Replayed; after: Replayed }>>,
  None<Gives<Replayed, { user: string; agent: string; firstAt?: Excerpt }>>,
  None<
    Gives<
      WireEvent,
      {
        event?: undefined;
        from: "client" | "agent";
        line: string;
        base64?: string;
        unterminated?: boolean;
        probe?: string;
        moment?: string;
        t: number;
        process?: number;
      }
    >
  >,
  None<
    Gives<
      AgentMessage,
      {
        kind: "request" | "notification" | "response";
        json: JsonObject;
        method: string | undefined;
        body: unknown;
        key: string | undefined;
        problem: SchemaProblem | undefined;
      }
    >
  >,
  None<Gives<SchemaProblem, { field: string; message: string }>>,
  None<
    Gives<
      Update,
      {
        sessionId: string;
        session: TurnSession | undefined;
        kind: string;
        body: JsonObject;
        turn: Turn | undefined;
        replay: boolean;
      }
    >
  >,
  None<
    Gives<
      ToolEvent,
      {
        call: ToolCall;
        body: JsonObject;
        via: "tool_call" | "tool_call_update" | "permission";
        known: boolean;
        turn: Turn | undefined;
      }
    >
  >,
  None<Gives<AgentRequest, { id: unknown; method: string; params: JsonObject; idInUse: boolean }>>,
  None<
    Gives<StrayReply, { id: unknown; cause: "duplicate" | "retyped" | "notification" | "unknown"; method?: string }>
  >,
  None<
    Takes<
      Scenario,
      {
        id: string;
        summary: string;
        needs?: "initialize" | "session" | "turn";
        features?: string[];
        needsModel?: boolean;
        optIn?: boolean;
        process?: "shared" | "last";
        run(driver: Driver): Promise<unknown>;
      }
    >
  >,
  None<
    Gives<
      Driver,
      {
        readonly prompts: Prompts;
        readonly cwd: string;
        readonly usesModel: boolean;
        readonly mayHaveSettings: boolean;
        open(options?: InitializeOptions): Promise<Session>;
        start(options?: InitializeOptions): Promise<Connection>;
        spawn(): Promise<Connection>;
        learnModelUse(): Promise<void>;
        hasTool(kind: "shell" | "write" | "plan"): boolean;
        needTool(kind: "shell" | "write" | "plan"): void;
        needFeature(...features: string[]): void;
        needAllow(): void;
        trials(usual: number): number;
        job(options?: { long?: boolean | undefined }): Job;
        hasRun(job: Job): boolean;
        file(name: string, text: string): string;
        folder(name: string): string;
        mcpServer(kind: "stdio" | "http" | "silent" | "broken"): Promise<McpServer>;
        lookAtMcp(kind: "stdio" | "http" | "silent" | "broken"): Promise<void>;
        alone<Result>(measure: () => Promise<Result>): Promise<Result>;
        skip(reason: string): never;
        notApplicable(reason: string): never;
      }
    >
  >,
  None<
    Gives<
      Connection,
      {
        supports(path: string): boolean;
        initialize(options?: InitializeOptions): Promise<void>;
        request(method: string, params: unknown, options?: RequestOptions): Promise<Reply>;
        notify(method: string, params: unknown, probe?: string): void;
        sendLine(line: string, probe: string): void;
        newSession(params?: JsonObject, options?: RequestOptions): Promise<Session>;
        restore(method: "session/load" | "session/resume", sessionId: string): Promise<Session>;
        quiet(ms: number): Promise<void>;
        close(): Promise<void>;
      }
    >
  >,
  None<
    Gives<
      Session,
      {
        readonly agent: Connection;
        readonly id: string;
        readonly options: ConfigOption[];
        readonly modes: { current?: string; available: string[] };
        prompt(prompt: string | ContentBlock[], options?: PromptOptions): Promise<TurnResult>;
        start(prompt: string | ContentBlock[], options?: PromptOptions): RunningTurn;
        request(method: string, params?: JsonObject, options?: RequestOptions): Promise<Reply>;
        setOption(configId: string, value: unknown, options?: RequestOptions): Promise<Reply>;
      }
    >
  >,
  None<
    Gives<
      RunningTurn,
      {
        readonly isOver: boolean;
        reaches(
          moment:
            | ("output" | "chunk" | "tool" | "permission" | "held" | "command")
            | ("output" | "chunk" | "tool" | "permission" | "held" | "command")[],
          withinMs?: number,
        ): Promise<boolean>;
        lasts(milliseconds: number): Promise<boolean>;
        answer(answer: "allow" | "reject" | "error" | "unoffered" | "cancelled"): void;
        release(): void;
        cancel(options?: CancelOptions): Promise<TurnResult>;
        cancelRequest(): void;
        finish(): Promise<TurnResult>;
      }
    >
  >,
  None<Takes<InitializeOptions, { capabilities?: ClientCapabilities; protocolVersion?: number }>>,
  None<
    Takes<
      RequestOptions,
      { probe?: string; id?: string | number; split?: boolean; withinMs?: number; lenient?: boolean }
    >
  >,
  None<Takes<CancelOptions, { moment?: string; times?: number }>>,
  None<
    Takes<
      PromptOptions,
      {
        model?: ModelStep | ModelStep[];
        modelShouldSee?: string;
        permission?: ("allow" | "reject" | "error" | "unoffered" | "cancelled") | "hold";
        watch?: (Job | string)[];
        cancelAtOnce?: boolean;
        giveUpAfterMs?: number;
        probe?: string;
        meta?: JsonObject;
      }
    >
  >,
  None<
    Takes<
      ModelStep,
      {
        say?: string;
        shell?: string | string[];
        write?: { path: string; content: string };
        plan?: string[];
        end?: "max-tokens" | "refusal" | "cut";
        fail?: number;
        hold?: "before-first-token" | "after-first-token";
        splitCharacters?: boolean;
      }
    >
  >,
  None<Gives<ConfigOption, { id: string; category?: string; current: unknown; choices: string[] }>>,
  None<Gives<Prompts, { text: string; long: string; tool?: string }>>,
  None<Gives<Job, { command: string; name: string; path: string; long: boolean }>>,
  None<Gives<Reply, { result?: JsonObject; error?: RpcError }>>,
  None<Gives<RpcError, { code: number; message: string; data?: unknown }>>,
  None<
    Gives<
      TurnResult,
      {
        stopReason?: string;
        error?: RpcError;
        text: string;
        updates: JsonObject[];
        permissionRequests: JsonObject[];
        durationMs: number;
        cancelLatencyMs?: number;
      }
    >
  >,
  None<
    Takes<
      CheckOptions,
      {
        command: string[];
        folder?: string;
        env?: Record<string, string>;
        home?: Record<string, string>;
        timeout?: number | string;
        startupTimeout?: number | string;
        cancelBudget?: number | string;
        repeat?: number;
        jobs?: number;
        isolate?: boolean;
        scriptedModel?: boolean;
        permissions?: "allow" | "reject";
        authMethod?: string;
        mode?: string;
        prompts?: Partial<Prompts>;
        modelTools?: Partial<Record<"shell" | "write" | "plan", { name?: string; arguments?: JsonObject }>>;
        traceDir?: string;
        extraScenarios?: Scenario[];
        extraRules?: Rule[];
        signal?: AbortSignal;
        only?: string[];
        skip?: string[];
        include?: string[];
        strict?: boolean;
        rules?: Record<string, ("error" | "warning" | "note") | "off">;
        baseline?: BaselineEntry[];
      }
    >
  >,
  None<Gives<BaselineEntry, { rule: string; subject: string; scenario?: string; reason?: string }>>,
  None<
    Gives<
      Report,
      {
        version: 1;
        verdict: "pass" | "fail" | "inconclusive";
        protocolVersion: number;
        agent: { name: string; version: string } | null;
        interrupted: boolean;
        conclusive: boolean;
        notices: string[];
        findings: Finding[];
        rules: RuleResult[];
        scenarios: ScenarioResult[];
        cancelBudgetMs: number;
        cancellations: Cancellation[];
        stopReasons: StopReasonRow[];
        staleBaseline: BaselineEntry[];
      }
    >
  >,
  None<
    Gives<
      Finding,
      {
        rule: string;
        subject: string;
        severity: "error" | "warning" | "note";
        scenarios: string[];
        message: string;
        count: number;
        trials?: number;
        fix: string;
        source?: string;
        evidence: Evidence[];
        stderr?: string[];
        location?: { file: string; line: number };
        rerun?: string;
        known?: boolean;
        reason?: string;
      }
    >
  >,
  None<
    Gives<
      Evidence,
      { event: number; t: number; from: "client" | "agent" | "model" | "stderr" | "harness"; text: string }
    >
  >,
  None<
    Gives<
      RuleResult,
      { id: string; outcome: "passed" | "failed" | ("not-applicable" | "not-exercised"); reason?: string }
    >
  >,
  None<
    Gives<
      ScenarioResult,
      {
        id: string;
        durationMs: number;
        status: "ran" | "interrupted" | ("not-applicable" | "not-exercised");
        reason?: string;
        prompts: number;
        stderrBytes: number;
      }
    >
  >,
  None<
    Gives<
      Cancellation,
      {
        scenario: string;
        moment: string;
        outcome: "cancelled" | "wrong" | "unanswered" | "raced";
        latencyMs: number | null;
        stopReason: string | null;
        errorCode?: number;
        modelClosedMs?: number;
        commandGoneMs?: number;
        survived?: ("model" | "command")[];
        doubtful?: boolean;
      }
    >
  >,
  None<
    Gives<
      StopReasonRow,
      { scenario: string; modelEnding: string; description: string; expected: string; got: string; right: boolean }
    >
  >,
  None<
    Gives<Payload<"answer">, { method: string; path: string | undefined; errorCode: unknown; turn: Turn | undefined }>
  >,
  None<
    Gives<Payload<"oddLine">, { fault: "fused" | "blank" | "not-json" | "not-message" | "batch" | "limit" | undefined }>
  >,
  None<Gives<{ end: Payload<"end"> }, { end: Conversation }>>,
  None<Gives<Observed<"spawn">, { event: "spawn" }>>,
  None<Gives<Observed<"takeover">, { event: "takeover"; sessions: readonly string[] }>>,
  None<Gives<Observed<"stderr">, { event: "stderr"; text: string }>>,
  None<Gives<Observed<"stdin-closed">, { event: "stdin-closed" }>>,
  None<Gives<Observed<"stdout-closed">, { event: "stdout-closed" }>>,
  None<Gives<Observed<"kill">, { event: "kill"; signal: string }>>,
  None<Gives<Observed<"exit">, { event: "exit"; code?: number; signal?: string; stderrBytes?: number }>>,
  None<Gives<Observed<"timeout">, { event: "timeout"; id?: string | number; waitedMs: number; shortened?: boolean }>>,
  None<Gives<Observed<"quiet">, { event: "quiet"; ms: number }>>,
  None<Gives<Observed<"stall">, { event: "stall"; ms: number }>>,
  None<Gives<Observed<"orphans">, { event: "orphans"; commands: readonly string[] }>>,
  None<Gives<Observed<"limit">, { event: "limit"; message: string }>>,
  None<Gives<Observed<"script">, { event: "script"; script: number; sessionId: string; holds: boolean }>>,
  None<
    Gives<
      Observed<"model-request">,
      {
        event: "model-request";
        request: number;
        dialect: string;
        script?: number;
        serves: string;
        streaming?: boolean;
        toolsOffered?: number;
        text?: string;
        calls?: readonly string[];
        toolResult?: string;
        sawExpected?: boolean;
      }
    >
  >,
  None<Gives<Observed<"model-hold">, { event: "model-hold"; request: number }>>,
  None<Gives<Observed<"model-end">, { event: "model-end"; request: number; hungUp: boolean }>>,
  None<
    Gives<
      Observed<"effect">,
      {
        event: "effect";
        sessionId: string;
        name: string;
        state: "expected" | "absent" | "present" | "running" | "stopped" | "survived";
        cwd?: string;
        output?: string;
      }
    >
  >,
  None<
    Gives<
      Observed<"mcp">,
      { event: "mcp"; server: string; state: "absent" | "started" | "initialized"; canaryInArgs?: boolean }
    >
  >,
  None<Gives<Observed<"skip">, { event: "skip"; outcome: "not-applicable" | "not-exercised"; reason: string }>>,
  None<Gives<Observed<"end">, { event: "end"; interrupted?: boolean }>>,
];

const rule = defineRule({
  id: "ours/facts",
  severity: "note",
  summary: "Says what it saw",
  fix: "Nothing.",
  covers: [],
  create: ({ report, here }) => ({
    turn: ({ at, endedAt, connection }) =>
      report({ subject: "turn", message: "It ended.", evidence: [at, endedAt, here()], stderr: connection.stderr }),
  }),
});
const scenario = defineScenario({
  id: "ours/hello",
  summary: "Says hello",
  run: async (driver) => (await driver.open()).prompt("Hi"),
});

const options: CheckOptions = { command: ["./my-agent"], extraRules: [rule], extraScenarios: [scenario] };
options.command.push("--acp");
options.timeout = "5s";
const report: Report = await check(options);
report.findings = report.findings.sort((a, b) => a.count - b.count);
for (const finding of report.findings) {
  finding.known = true;
  for (const line of finding.evidence) line.text = "";
}
report.notices.push(
  (
    await lint(["traces"], {
      baseline: report.findings,
      strict: true,
      rules: {},
      extraRules: [rule],
      cancelBudget: 500,
    })
  ).verdict,
);
const { result }: { result: number | undefined; report: Report } = await converse(options, async () => 1);
if (!result) throw new UsageError("No result.");
