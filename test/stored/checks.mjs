// The module that the stored config names.
import { defineScenario } from "acp-check";

export const scenario = defineScenario({
  id: "ours/tour",
  summary: "One turn",
  run: async (driver) => (await driver.open()).prompt("Hello"),
});
