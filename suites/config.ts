import { choosesModel, defineScenario, type Session } from "../src/scripting.js";
import { probing } from "./probing.js";

const UNKNOWN = "acp-check-unknown";

const MOST_OPTIONS = 6;
const MOST_CHOICES = 6;

/** The options to change, each with its other values. Another model may not be reachable, so those come last. */
export function changesOf({
  options,
}: Session): { id: string; current: unknown; others: unknown[]; isModel: boolean }[] {
  return options
    .map(({ id, category, current, choices }) => ({
      id,
      current,
      others: typeof current === "boolean" ? [!current] : choices.filter((choice) => choice !== current),
      isModel: choosesModel({ id, category }),
    }))
    .filter(({ others }) => others.length > 0)
    .sort((a, b) => Number(a.isModel) - Number(b.isModel));
}

/** Every change is undone at once, and no prompt is sent in between, since a mode may switch permissions off. */
async function changeOptions(session: Session): Promise<void> {
  const changes = changesOf(session).filter(({ isModel }, index) => !isModel || index === 0);
  for (const { id, current, others, isModel } of changes.slice(0, MOST_OPTIONS)) {
    for (const value of others.slice(0, isModel ? 1 : MOST_CHOICES)) await session.setOption(id, value);
    await session.agent.quiet(100);
    await session.setOption(id, current);
  }
  const [first] = session.options;
  if (!first) return;
  await session.setOption(UNKNOWN, UNKNOWN, probing("unknown-option"));
  if ((await session.setOption(first.id, UNKNOWN, probing("unknown-value"))).result)
    await session.setOption(first.id, first.current);
}

async function changeMode(session: Session): Promise<void> {
  const { current, available } = session.modes;
  if (current === undefined) return;
  const others = available.filter((mode) => mode !== current).slice(0, MOST_CHOICES);
  for (const modeId of others.length > 0 ? others : [current]) await session.request("session/set_mode", { modeId });
  await session.agent.quiet(200);
  await session.request("session/set_mode", { modeId: UNKNOWN }, probing("unknown-mode"));
  await session.request("session/set_mode", { modeId: current });
}

export const config = [
  defineScenario({
    id: "config/options",
    process: "shared",
    summary: "Tries each choice of the config options and each mode, puts them back, and sets ones that do not exist",
    needs: "session",
    changesSettings: true,
    async run(driver) {
      const session = driver.mayHaveSettings ? await driver.open() : undefined;
      if (!session || !driver.mayHaveSettings) return driver.notApplicable("the agent has no config options or modes");
      await changeMode(session);
      await changeOptions(session);
    },
  }),
];
