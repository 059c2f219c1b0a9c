import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Launch } from "../../machine/agent/launch.js";
import { RunningCommand } from "../../machine/command.js";
import { SYSTEM } from "../../machine/system/index.js";
import type { Environment, ProcessEntry } from "../../machine/system/system.js";
import { isShellLine } from "../../protocol/accessors.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { asString, type JsonObject, objectsAt, stringsIn } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { lineFor } from "../../support/text.js";
import { Refusal } from "../peer.js";
import type { TerminalWays } from "../profiles/profile.js";
import { TerminalOutput } from "./terminal-output.js";

interface Terminal {
  command: RunningCommand;
  output: TerminalOutput;
  /** By `performance.now()`. */
  madeAt: number;
}

const invalid = (message: string): Refusal => new Refusal({ code: ERROR.invalidParams, message });

/** Serves `terminal/*` in one client's ways. Commands get the agent's own environment, and so none of the user's keys. */
export class Terminals {
  private readonly open = new Map<unknown, Terminal>();
  private isClosed = false;

  constructor(
    private readonly ways: TerminalWays,
    private readonly env: Environment,
  ) {}

  get areAllReleased(): boolean {
    return this.open.size === 0;
  }

  processesSince(time: number): ProcessEntry[] {
    return [...this.open.values()].flatMap(({ command, madeAt }) => (madeAt < time ? [] : command.processes()));
  }

  async create(params: JsonObject, usualCwd: string): Promise<JsonObject> {
    if (this.open.size >= LIMITS.terminals)
      throw new Refusal({
        code: ERROR.internal,
        message: `acp-check keeps at most ${LIMITS.terminals} terminals open`,
      });
    const output = new TerminalOutput(this.ways, params.outputByteLimit);
    const command = await RunningCommand.start(this.launchOf(params, usualCwd), (piece) => output.add(piece));
    const terminalId = randomUUID();
    this.open.set(terminalId, { command, output, madeAt: performance.now() });
    if (this.isClosed) await this.close();
    return { terminalId };
  }

  output({ terminalId }: JsonObject): JsonObject {
    const { command, output } = this.named(terminalId);
    return { ...output.read(), exitStatus: this.statusOf(command) ?? this.ways.whileRunning };
  }

  async waitForExit({ terminalId }: JsonObject): Promise<JsonObject> {
    const { command } = this.named(terminalId);
    await command.ended.opened;
    return this.statusOf(command) as JsonObject;
  }

  async kill({ terminalId }: JsonObject): Promise<JsonObject> {
    await this.named(terminalId).command.kill(this.ways.killsWith);
    return {};
  }

  async release(params: JsonObject): Promise<JsonObject> {
    const killing = this.kill(params);
    this.open.delete(params.terminalId);
    return killing;
  }

  /** Ends every command, also one that is just being started. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.open.values()].map(({ command }) => command.kill("SIGKILL")));
  }

  private named(id: unknown): Terminal {
    const terminal = this.open.get(id);
    if (!terminal) throw new Refusal(this.ways.unknownTerminal(asString(id)));
    return terminal;
  }

  private statusOf({ exit }: RunningCommand): JsonObject | undefined {
    return exit && (exit.signal ? this.ways.statusAfterSignal(exit.signal) : { exitCode: exit.code, signal: null });
  }

  private launchOf(params: JsonObject, usualCwd: string): Launch {
    const { shell, noProgram } = this.ways;
    const [program, folder] = [asString(params.command), params.cwd ?? usualCwd];
    if (!program) throw invalid("command must be a string");
    if (typeof folder !== "string" || !isAbsolute(folder)) throw invalid("cwd must be absolute");
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw invalid("cwd is not a folder");
    const added = objectsAt(params, "env").map(({ name, value }) => [asString(name), asString(value)]);
    const env = { ...this.env, ...this.ways.env, ...Object.fromEntries(added) };
    const words = [program, ...stringsIn(params.args)];
    const inShell = (line: string): Launch => ({ command: SYSTEM.throughShell(line), folder, env });
    if (shell === "always") return inShell(words.length > 1 ? lineFor(SYSTEM.name, words) : program);
    if (SYSTEM.locate(program, env, folder)) return { command: words, folder, env };
    if (noProgram && (params.args !== undefined || !(/\s/.test(program) || isShellLine(program))))
      throw new Refusal(noProgram(program));
    return inShell(program);
  }
}
