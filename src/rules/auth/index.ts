import authenticate from "./authenticate.js";
import logout from "./logout.js";
import methods from "./methods.js";
import requiredCode from "./required-code.js";
import status from "./status.js";
import statusSecrets from "./status-secrets.js";
import statusState from "./status-state.js";
import statusUpdate from "./status-update.js";
import terminalMethod from "./terminal-method.js";

import unknownMethod from "./unknown-method.js";

export const authRules = [
  requiredCode,
  methods,
  terminalMethod,
  authenticate,
  logout,
  unknownMethod,
  status,
  statusSecrets,
  statusState,
  statusUpdate,
];
