import { requestCorners } from "./requests.js";
import { sessionCorners } from "./sessions.js";
import { commandCorners, fileCorners, manyRounds } from "./tools.js";
import { turnCorners } from "./turns.js";

export const corners = [fileCorners, commandCorners, manyRounds, turnCorners, sessionCorners, requestCorners];
