import { defineScenario, type Session } from "../src/scripting.js";
import { probing } from "./probing.js";

const UNKNOWN = "acp-check-unknown";

/** Every change is undone at once, and no prompt is sent in between, since a mode may switch permissions off. */
async function changeOptions(session: Session): Promise<void> {
  const changeable = session.options.filter(
    ({ choices, current }) => choices.length > 1 || typeof current === "boolean",
  );
  // Another model may not be reachable, so that option is only tried when there is no other.
  const preferred = changeable.filter(({ category }) => category !== "model");
  for (const { id, current, choices } of (preferred.length > 0 ? preferred : changeable).slice(0, 3)) {
    await session.setOption(id, choices.find((choice) => choice !== current) ?? !current);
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
  await session.request("session/set_mode", { modeId: available.find((mode) => mode !== current) ?? current });
  await session.agent.quiet(200);
  await session.request("session/set_mode", { modeId: UNKNOWN }, probing("unknown-mode"));
  await session.request("session/set_mode", { modeId: current });
}

export const config = [
  defineScenario({
    id: "config/options",
    process: "shared",
    summary: "Changes config options and the mode, puts them back, and sets ones that do not exist",
    needs: "session",
    async run(driver) {
      const session = driver.mayHaveSettings ? await driver.open() : undefined;
      if (!session || !driver.mayHaveSettings) return driver.notApplicable("the agent has no config options or modes");
      await changeMode(session);
      await changeOptions(session);
    },
  }),
];
