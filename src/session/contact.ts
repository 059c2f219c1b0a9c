// What the agent's surroundings saw of it, apart from the requests of its turns.

import type { GatewayOutcome, Observation } from "../trace/events.js";

const MOST_KEPT = { routes: 10, hosts: 100, remarks: 20 };

export class Contact {
  spawned = false;
  /** The run had seen a turn end before this trace began. */
  followsTurn = false;
  /** Routes of the scripted model that it has no answer for. */
  readonly unservedRoutes: string[] = [];
  sideCalls = 0;
  readonly hosts: { host: string; outcome: GatewayOutcome }[] = [];
  /** The agent seems to have reached a model past the gateway. */
  elsewhere?: { address?: string };
  /** It failed in a new HOME, and these are the user's files that it may have missed. */
  newHome?: { paths: string[]; isSure: boolean };
  /** By kind, the tools that the config names and the agent does not offer. */
  readonly misnamed = new Map<string, { name: string; offered: string[] }>();
  /** What the harness left out or chose. */
  readonly remarks: string[] = [];
  /** What the agent asked permission for, though the scenario had not asked for it. */
  readonly declined: string[] = [];

  add(event: Observation): void {
    const { unservedRoutes: routes, hosts, remarks, declined } = this;
    if (event.event === "spawn" || event.event === "takeover") {
      if (!this.spawned) this.followsTurn = event.proven !== undefined;
      this.spawned = true;
    } else if (event.event === "misnamed-tool" && this.misnamed.size < MOST_KEPT.remarks)
      this.misnamed.set(event.kind, event);
    else if (event.event === "model-unserved" && routes.length < MOST_KEPT.routes && !routes.includes(event.route))
      routes.push(event.route);
    else if (event.event === "model-request" && event.script === undefined) this.sideCalls++;
    else if (event.event === "gateway" && hosts.length < MOST_KEPT.hosts) hosts.push(event);
    else if (event.event === "model-elsewhere") this.elsewhere = event;
    else if (event.event === "new-home") this.newHome = event;
    else if (event.event === "remark" && remarks.length < MOST_KEPT.remarks) remarks.push(event.text);
    else if (event.event === "declined" && declined.length < MOST_KEPT.remarks) declined.push(event.what);
  }
}
