import authenticate from "./authenticate.js";
import logout from "./logout.js";
import methods from "./methods.js";
import requiredCode from "./required-code.js";
import terminalMethod from "./terminal-method.js";

import unknownMethod from "./unknown-method.js";

export const authRules = [requiredCode, methods, terminalMethod, authenticate, logout, unknownMethod];
