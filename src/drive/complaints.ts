import { homedir } from "node:os";
import { lackedInHome } from "../machine/agent/home-lacks.js";
import type { Launch } from "../machine/agent/launch.js";
import { withheldFrom } from "../model/withheld.js";
import { agentInfoIn } from "../protocol/handshake.js";
import { stringAt, stringsIn, tryParseJson } from "../support/json.js";
import { listed } from "../support/text.js";
import type { Emit } from "../trace/events.js";
import { type DriveContext, isSettled } from "./context.js";

const MOST_HEARD = 100_000;
const OWN_COMMAND = /\brun \W?([\w-]{1,40}) (login|auth|setup|init|config)/i;

/** What an agent says before it is known to work, which may show what its surroundings lack. */
export class Complaints {
  private words = "";
  private launch: Launch | undefined;

  constructor(private readonly context: DriveContext) {}

  /** Gives what the process is to write its events to. */
  listenTo(launch: Launch, emit: Emit): Emit {
    const { agentFacts } = this.context;
    if (isSettled(agentFacts)) return emit;
    this.launch = launch;
    return (event, at, reading) => {
      emit(event, at, reading);
      if (isSettled(agentFacts) || this.words.length > MOST_HEARD) return;
      if (event.event === "stderr") this.words += `\n${event.text.slice(0, MOST_HEARD)}`;
      else if (event.event === undefined && event.from === "agent")
        this.words += saidIn(event.line.slice(0, MOST_HEARD));
    };
  }

  /** Once the scenario is over, fits the dummies to them, and records which of the user's files it may have missed. */
  actOn(failedToStart: boolean, home: string, emit: Emit): void {
    const { agentFacts, settings, surroundings } = this.context;
    const { launch, words } = this;
    const hasFailed = failedToStart || agentFacts.missedModel || agentFacts.hasNoModel;
    if (!launch || agentFacts.tools || !hasFailed) return;
    if (settings.scriptedModel && !agentFacts.mayHavePaid) surroundings.dummies.fitTo(words, launch.env);
    const withheld = settings.scriptedModel && !agentFacts.mayHavePaid ? withheldFrom(process.env, launch.env) : [];
    if (withheld.length > 0 && (agentFacts.missedModel || !agentFacts.sawTurn))
      emit({
        event: "remark",
        text: `The agent did not inherit ${listed(withheld)}, which may lead to a real provider. If it needs one, pass that with --env.`,
      });
    const names = [
      ...launch.command,
      stringAt(agentInfoIn(agentFacts.initializeResult), "name") ?? "",
      OWN_COMMAND.exec(words)?.[1] ?? "",
    ];
    if (launch.env.HOME === home)
      emit({
        event: "new-home",
        ...lackedInHome({ fresh: home, users: homedir(), given: surroundings.inHome }, words, names),
      });
  }
}

/** The handshake lists what an agent can take, such as keys, and not what it lacks. */
function saidIn(line: string): string {
  const message = tryParseJson(line) as
    | { error?: unknown; params?: { update?: { content?: { text?: unknown } } } }
    | undefined;
  if (message === undefined) return `\n${line}`;
  return message?.error
    ? `\n${stringsIn(message.error).join("\n")}`
    : (stringAt(message?.params?.update?.content, "text") ?? "");
}
