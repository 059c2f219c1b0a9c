import drops from "./drops.js";
import formattedWrite from "./formatted-write.js";
import login from "./login.js";
import outsideFiles from "./outside-files.js";
import promptBehindStop from "./prompt-behind-stop.js";
import secondInitialize from "./second-initialize.js";
import setModel from "./set-model.js";
import unsavedEdits from "./unsaved-edits.js";

export const clientRules = [
  drops,
  promptBehindStop,
  secondInitialize,
  setModel,
  login,
  unsavedEdits,
  formattedWrite,
  outsideFiles,
];
