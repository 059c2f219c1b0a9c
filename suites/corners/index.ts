import { hardships } from "../hardships/index.js";
import { guardCorners } from "./guards.js";
import { lookupCorners } from "./lookups.js";
import { requestCorners } from "./requests.js";
import { listOrder, quitCorners, sessionCorners } from "./sessions.js";
import { commandCorners, fileCorners, manyRounds } from "./tools.js";
import { commandTurns, turnCorners } from "./turns.js";

export const corners = [
  fileCorners,
  guardCorners,
  lookupCorners,
  commandCorners,
  manyRounds,
  turnCorners,
  commandTurns,
  sessionCorners,
  quitCorners,
  listOrder,
  requestCorners,
  ...hardships,
];
