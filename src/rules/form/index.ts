import answer from "./answer.js";
import link from "./link.js";
import secrets from "./secrets.js";

export const formRules = [answer, secrets, link];
