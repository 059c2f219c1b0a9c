import { homedir } from "node:os";
import { join } from "node:path";
import { type Launch, prepareLaunch, type Recipe, textsOf } from "../machine/agent/launch.js";
import { findToolchains, type Toolchains } from "../machine/agent/toolchains.js";
import { Workspace } from "../machine/workspace.js";
import { Dummies } from "../model/dummies.js";
import { DUMMY_KEY, pointedAtModel, withoutProxyForLoopback } from "../model/environment.js";
import { behindGateway } from "../model/gateway/environment.js";
import { Gateways, type NetworkChoices, type OpenGateway } from "../model/gateway/gateways.js";

type Choices = NetworkChoices & { recipe: Recipe };

const NO_BROWSER = {
  BROWSER: "true",
  DISPLAY: undefined,
  WAYLAND_DISPLAY: undefined,
  DBUS_SESSION_BUS_ADDRESS: undefined,
  XDG_CURRENT_DESKTOP: undefined,
};

/** How one process is started otherwise than the rest. */
export interface Circumstances {
  /** Added to its command. */
  flags?: string[];
  /** It gets the scripted model's address, and none of the dummy keys. */
  withoutKeys?: boolean;
  /** It can open no browser, as far as variables see to that. */
  withoutBrowser?: boolean;
  /** In place of the user's, so that the modes of its files are its own choice. */
  umask?: string;
}

/** What a run's agents have in place of the user's network, keys and HOME. It must be closed. */
export class Surroundings {
  readonly gateways: Gateways;
  private caches: Workspace | undefined;
  private toolchains: Toolchains | undefined;

  constructor(
    private readonly settings: Choices,
    readonly dummies = new Dummies(process.env, textsOf(settings.recipe)),
  ) {
    this.gateways = new Gateways(settings, { ...process.env, ...settings.recipe.env });
  }

  /** The paths that each new HOME is given. */
  get inHome(): string[] {
    const { home = {}, copies = [] } = this.settings.recipe;
    return [...Object.keys(home), ...[...copies, ...(this.toolchains?.places ?? [])].map(({ path }) => path)];
  }

  /** With no gateway, the agent has its own model. */
  launchIn(workspace: Workspace, open?: OpenGateway, circumstances: Circumstances = {}): Launch {
    const { flags = [], withoutKeys, withoutBrowser, umask } = circumstances;
    const masking = umask === undefined ? [] : ["/bin/sh", "-c", `umask ${umask} && exec "$@"`, "sh"];
    const recipe = { ...this.settings.recipe, command: [...masking, ...this.settings.recipe.command, ...flags] };
    const env = open
      ? pointedAtModel(process.env, open.gateway.modelUrl, this.dummies)
      : withoutProxyForLoopback(process.env);
    for (const name of withoutKeys ? Object.keys(env) : []) if (env[name] === DUMMY_KEY) delete env[name];
    if (withoutBrowser) Object.assign(env, NO_BROWSER);
    const toolchains = recipe.home && this.findToolchains();
    const launch = prepareLaunch(recipe, env, { folder: workspace.home, toolchains }, open?.gateway.modelUrl);
    if (!open) return launch;
    return { ...launch, env: behindGateway(launch.env, open.proxyUrl, open.roots, join(workspace.scratch, "gateway")) };
  }

  async close(): Promise<void> {
    await this.gateways.close();
    this.caches?.remove();
  }

  private findToolchains(): Toolchains {
    this.caches ??= new Workspace(undefined);
    this.toolchains ??= findToolchains(homedir(), process.env, this.caches.scratch);
    return this.toolchains;
  }
}
