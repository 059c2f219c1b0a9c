import type { LoopbackServer } from "../../machine/http/connections.js";
import { type Handler, serveOnLoopback, type Troubles } from "../../machine/http/loopback.js";
import type { Environment } from "../../machine/system/system.js";
import { reasonOf, UsageError } from "../../support/errors.js";
import type { Authority } from "./authority.js";
import { Gateway, type GatewaySetup } from "./gateway.js";
import type { Upstream } from "./upstream.js";

export interface NetworkChoices {
  allowHosts: string[];
  modelPort?: number;
}

export interface OpenGateway {
  gateway: Gateway;
  proxyUrl: string;
  /** What the agent is to trust, as PEM. */
  roots: string;
}

type OfProcess = Omit<GatewaySetup, "authority" | "fixedUrl" | "onTurn" | "upstream" | "allowHosts">;

/** What the gateways of one run share. It must be closed. */
export class Gateways {
  private authority: Promise<Authority> | undefined;
  private upstream: Promise<Upstream> | undefined;
  private fixed: Promise<LoopbackServer> | undefined;
  private latest: OfProcess | undefined;

  /** `env` is what the agent would have had without a gateway. */
  constructor(
    private readonly choices: NetworkChoices,
    private readonly env: Environment,
  ) {}

  async open(own: OfProcess): Promise<OpenGateway> {
    const { allowHosts, modelPort } = this.choices;
    this.authority ??= import("./authority.js").then(({ createAuthority }) => createAuthority());
    const authority = await this.authority;
    // A client that ignores the proxy can reach an allowed host only with the usual roots. Without them, it reaches no provider.
    const others = allowHosts.length > 0 ? (await import("./upstream.js")).usersRoots(this.env) : [];
    const onTurn = (): void => {
      this.latest = own;
    };
    onTurn();
    if (modelPort !== undefined) this.fixed ??= this.listenOn(modelPort);
    const fixedUrl = (await this.fixed)?.url;
    const gateway = new Gateway({
      ...own,
      authority,
      fixedUrl,
      allowHosts,
      onTurn,
      upstream: () => this.startUpstream(),
    });
    return { gateway, proxyUrl: await gateway.listen(), roots: [authority.certificate, ...others].join("\n") };
  }

  async close(): Promise<void> {
    for (const part of [this.upstream, this.fixed]) (await part?.catch(() => {}))?.close();
  }

  private startUpstream(): Promise<Upstream> {
    this.upstream ??= import("./upstream.js").then(({ Upstream }) => new Upstream(this.env));
    return this.upstream;
  }

  /** A daemon outlives each process, so its requests go to the model of the one that was last started or prompted. */
  private listenOn(port: number): Promise<LoopbackServer> {
    const troubles = {
      onFault: (error: unknown) => this.latest?.onFault(error),
      onTooLarge: () => this.latest?.onTooLarge?.(),
    };
    return serveModelOn(port, (...exchange) => this.latest?.model(...exchange), troubles);
  }
}

/** With no port, a free one is taken. */
export async function serveModelOn(
  port: number | undefined,
  model: Handler,
  troubles: Troubles,
): Promise<LoopbackServer> {
  try {
    return await serveOnLoopback(model, troubles, port);
  } catch (error) {
    const why = Object(error).code === "EADDRINUSE" ? "another program has it" : reasonOf(error);
    throw new UsageError(`Cannot serve the model on port ${port ?? 0}: ${why}. Choose another with --model-port.`);
  }
}
