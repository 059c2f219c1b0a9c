// Each dummy that one client needs misleads another, so these are given only where the agent shows that it wants them.

import type { Environment } from "../../system/system.js";

const AWS_LOGIN = /^AWS_(PROFILE|ACCESS_KEY_ID|BEARER_TOKEN_BEDROCK)$/;
const WANTS_AWS =
  /\b(AWS|bedrock).{0,60}(credential|region|profile)|(locate|load|resolve|find|cached) credentials|CredentialsProviderError|NoCredentials|region is missing|specify a region/i;
const REFUSES_BASE_URL = /base_?url and \w+ are mutually exclusive/i;
const KEY_NAME = /\b[A-Z][A-Z\d_]{0,60}_(KEY|TOKEN)\b/g;
const MOST_KEYS = 3;

export class Dummies {
  /** An agent that has several providers takes any AWS profile for a login. */
  hasAwsProfile: boolean;
  /** Azure's client takes OPENAI_BASE_URL for a second address. */
  hasOpenAiUrl = true;
  readonly keys = new Set<string>();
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

  /** Makes one change, if the words of an agent that had the variables `given` call for it. */
  fitTo(words: string, given: Environment): void {
    const key = words
      .match(KEY_NAME)
      ?.find((name) => !given[name] && (this.usersEnv[name] || name.endsWith("_API_KEY")));
    if (this.hasOpenAiUrl && REFUSES_BASE_URL.test(words)) {
      this.hasOpenAiUrl = false;
      this.changes.push("no OPENAI_BASE_URL");
    } else if (!this.hasAwsProfile && WANTS_AWS.test(words)) {
      this.hasAwsProfile = true;
      this.changes.push("a dummy AWS profile");
    } else if (key && !this.keys.has(key) && this.keys.size < MOST_KEYS) {
      this.keys.add(key);
      this.changes.push(`a dummy ${key}`);
    }
  }
}
