import announced from "./announced.js";
import cancel from "./cancel.js";
import identity from "./identity.js";
import messages from "./messages.js";
import mirror from "./mirror.js";
import permission from "./permission.js";
import readOnly from "./read-only.js";
import resume from "./resume.js";
import state from "./state.js";
import text from "./text.js";

export const subagentRules = [announced, identity, messages, state, permission, mirror, cancel, readOnly, resume, text];
