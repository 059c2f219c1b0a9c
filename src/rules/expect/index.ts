import met from "./met.js";

export const expectRules = [met];
