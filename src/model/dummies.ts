// Each dummy that one client needs misleads another, so these are given only where the agent shows that it wants them.

import type { Environment } from "../machine/system/system.js";
import { listed } from "../support/text.js";
import { withheldFrom } from "./withheld.js";

const AWS_LOGIN = /^AWS_(PROFILE|ACCESS_KEY_ID|BEARER_TOKEN_BEDROCK)$/;
const WANTS_AWS =
  /\b(AWS|bedrock).{0,60}(credential|region|profile)|(locate|load|resolve|find|cached) credentials|CredentialsProviderError|NoCredentials|region is missing|specify a region/i;
const REFUSES_BASE_URL = /base_?url and \w+ are mutually exclusive/i;
const VARIABLE = /\b[A-Z][A-Z\d_]{0,60}_(KEY|TOKEN|ENDPOINT|URL|BASE)\b/g;
const IS_KEY = /_API_?KEY$/;
const MOST_CHANGES = 4;

export class Dummies {
  /** An agent that has several providers takes any AWS profile for a login. */
  hasAwsProfile: boolean;
  /** Azure's client takes OPENAI_BASE_URL for a second address. */
  hasOpenAiUrl = true;
  /** Each gets a dummy key, or the scripted model's address. */
  readonly variables = new Set<string>();
  /** What was changed, for the user. */
  readonly changes: string[] = [];

  /** `settings` are the texts of the agent's command, variables and files. */
  constructor(
    private readonly usersEnv: Environment,
    settings: string[],
  ) {
    this.hasAwsProfile =
      Object.keys(usersEnv).some((name) => AWS_LOGIN.test(name)) ||
      settings.some((text) => /bedrock|^AWS_/i.test(text));
  }

  /** Makes one change, if an agent that failed with the variables `given` and said these words may want it. */
  fitTo(words: string, given: Environment): void {
    if (this.changes.length >= MOST_CHANGES) return;
    const withheld = withheldFrom(this.usersEnv, given);
    const named = words
      .match(VARIABLE)
      ?.filter((name) => withheld.includes(name) || (IS_KEY.test(name) && !given[name]));
    const wanted = new Set(named?.length ? named : withheld.filter((name) => IS_KEY.test(name)));
    const added = [...wanted].filter((name) => !this.variables.has(name));
    if (this.hasOpenAiUrl && REFUSES_BASE_URL.test(words)) {
      this.hasOpenAiUrl = false;
      this.changes.push("no OPENAI_BASE_URL");
    } else if (!this.hasAwsProfile && WANTS_AWS.test(words)) {
      this.hasAwsProfile = true;
      this.changes.push("a dummy AWS profile");
    } else if (added.length > 0) {
      for (const name of added) this.variables.add(name);
      this.changes.push(`a dummy ${listed(added)}`);
    }
  }
}
