import { setTimeout as pause } from "node:timers/promises";
import { UsageError } from "../support/errors.js";
import { clip, shellLine, show, showTime } from "../support/text.js";
import { Latch, settlesWithin } from "../support/wait.js";
import type { Launch } from "./agent/launch.js";
import { isListening, loopbackAddressesOf, statusOf } from "./http/listening.js";
import { OwnCommand } from "./own-command.js";

/** It has either `port` or `url`, on loopback, to wait for. */
export interface Service {
  command: string[];
  env?: Record<string, string>;
  port?: number;
  url?: string;
}

const LINGERING =
  " If its port was last used by an earlier run, have it set SO_REUSEADDR, which in Python is allow_reuse_address.";
const LOOK_MS = 50;
/** For an exit to be reported once its port has closed, and for a port to close after a kill. */
const SETTLE_MS = 1000;

export class ServiceProcess {
  private readonly name: string;
  private readonly url: URL;
  private readonly addresses: string[];
  private command: OwnCommand | undefined;

  /** Refuses an address that is not on loopback. */
  constructor(
    private readonly service: Service,
    private readonly place: Omit<Launch, "command">,
  ) {
    const { command, port, url = `http://localhost:${port}` } = service;
    this.name = `The service \`${clip(shellLine(command), 300)}\``;
    if ((port === undefined) === (service.url === undefined))
      throw new UsageError(`${this.name} needs either a "port" or a "url" to wait for.`);
    const parsed = URL.parse(url);
    const addresses = parsed && /^https?:$/.test(parsed.protocol) && loopbackAddressesOf(parsed);
    if (!parsed || !addresses)
      throw new UsageError(
        `${this.name} has the url ${show(url)}. Only loopback is waited for, as in http://127.0.0.1:8080/health.`,
      );
    [this.url, this.addresses] = [parsed, addresses];
  }

  /** Settles when the command that was started has ended. */
  get ended(): Promise<void> | undefined {
    return this.command?.running.ended.opened;
  }

  /** Returns once it is ready, or `signal` is aborted. */
  async start(patienceMs: number, signal: AbortSignal): Promise<void> {
    const { name, port, service, place } = this;
    if (await this.isListening())
      throw new UsageError(
        `${name} was not started: another program has its port ${port}. End that, or change the port.`,
      );
    const launch = { command: service.command, folder: place.folder, env: { ...place.env, ...service.env } };
    const command = await OwnCommand.start(launch, { keepsInput: true }).catch((error) => {
      throw error instanceof UsageError ? new UsageError(`In "services": ${error.message}`) : error;
    });
    this.command = command;
    let lack: string | undefined = "nothing listens on its port";
    await this.lookFor(patienceMs, async () => {
      lack = await this.lack();
      return !lack || signal.aborted || command.ending !== undefined;
    });
    if (signal.aborted) return;
    if (command.ending) {
      const advice = /address already in use/i.test(command.output) ? LINGERING : "";
      throw new UsageError(this.account(`${command.ending} before it was ready`) + advice);
    }
    if (lack)
      throw new UsageError(this.account(`was not ready after ${showTime(patienceMs)}, the --startup-timeout: ${lack}`));
  }

  /** What has become of one that was ready, if it no longer serves. A wrapper may outlive the server that it started. */
  async failure(): Promise<string | undefined> {
    const { command, ended } = this;
    if (!command || !ended || (!command.ending && (await this.isListening()))) return undefined;
    await settlesWithin(ended, SETTLE_MS);
    return this.account(
      `${command.ending ?? `closed its port ${this.port}`} during the run, so the agent was not judged`,
    );
  }

  /** Ends it with all that it started. The next run finds its port free. */
  async stop(): Promise<void> {
    if (!this.command) return;
    await this.command.running.kill("SIGTERM");
    await this.lookFor(SETTLE_MS, async () => !(await this.isListening()));
  }

  private get port(): number {
    return Number(this.url.port) || (this.url.protocol === "https:" ? 443 : 80);
  }

  private account(what: string): string {
    const advice = this.command?.running.exit?.code === 0 ? " A service must stay in the foreground." : "";
    return `${this.name} ${what}.${advice} ${this.command?.lastWords}.`;
  }

  private async isListening(): Promise<boolean> {
    return (await Promise.all(this.addresses.map((address) => isListening(address, this.port)))).includes(true);
  }

  /** Why it is not ready. */
  private async lack(): Promise<string | undefined> {
    if (!(await this.isListening())) return `nothing listens on port ${this.port} of ${this.url.hostname}`;
    if (this.service.url === undefined) return undefined;
    const status = (await Promise.all(this.addresses.map((address) => statusOf(this.url, address)))).find(Boolean);
    if (status === undefined) return "its url gives no answer";
    return status < 500 ? undefined : `its url answers with HTTP ${status}`;
  }

  private async lookFor(milliseconds: number, isThere: () => Promise<boolean>): Promise<void> {
    const over = new Latch();
    const looking = (async () => {
      while (!over.isOpen && !(await isThere())) await pause(LOOK_MS);
    })();
    await settlesWithin(looking, milliseconds);
    over.open();
    await looking;
  }
}
