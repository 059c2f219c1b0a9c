import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { moveHome } from "../../src/machine/agent/home.js";
import { Dummies } from "../../src/model/dummies.js";
import * as environment from "../../src/model/environment.js";
import { CANARY } from "../../src/trace/marks.js";
import { folderWith } from "../support/cli.js";

const MODEL_URL = "http://127.0.0.1:1";
const pointedAtModel = (env, url, settings = []) => environment.pointedAtModel(env, url, new Dummies(env, settings));

test("real provider keys are kept from the agent, and other variables are not", () => {
  const real = [
    "OPENAI_API_KEY",
    "MISTRAL_API_KEY",
    "OLLAMA_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AWS_BEARER_TOKEN_BEDROCK",
    "AWS_PROFILE",
    "AWS_SHARED_CREDENTIALS_FILE",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS",
  ].map((name) => [name, "real"]);
  const env = pointedAtModel({ ...Object.fromEntries(real), EDITOR: "vi", AWS_REGION: "eu-west-1" }, MODEL_URL);
  expect(Object.values(env)).not.toContain("real");
  expect(env).toMatchObject({ EDITOR: "vi", AWS_REGION: "eu-west-1", OPENAI_BASE_URL: `${MODEL_URL}/v1` });
});

test("Ollama's and Bedrock's clients are pointed at the model", () => {
  expect(pointedAtModel({ OLLAMA_HOST: "elsewhere" }, MODEL_URL)).toMatchObject({
    OLLAMA_HOST: MODEL_URL,
    OLLAMA_API_BASE: MODEL_URL,
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: MODEL_URL,
    AWS_BEDROCK_RUNTIME_ENDPOINT: MODEL_URL,
    AWS_EC2_METADATA_DISABLED: "true",
  });
});

test("AWS's dummy keys and region are in a profile, where no agent takes them for a choice of Bedrock", () => {
  const env = moveHome(pointedAtModel({ AWS_PROFILE: "work" }, MODEL_URL), { folder: folderWith() }, []);
  expect(Object.keys(env).filter((name) => /^AWS_.*(KEY|TOKEN|PROFILE|REGION)/.test(name))).toEqual([]);
  expect(readFileSync(env.AWS_CONFIG_FILE, "utf8")).toMatch(/^region = \S+/m);
  expect(readFileSync(env.AWS_SHARED_CREDENTIALS_FILE, "utf8")).toContain(`aws_secret_access_key = ${CANARY}`);
});

test("an agent with no sign of using AWS finds no profile to take for a login", () => {
  const profileWith = (settings) =>
    readFileSync(pointedAtModel({}, MODEL_URL, settings).AWS_SHARED_CREDENTIALS_FILE, "utf8");
  expect(profileWith(["./agent"])).toBe("");
  expect(profileWith(["./agent", "--provider=bedrock"])).toContain(CANARY);
});

test.each([
  "ANTHROPIC_API_URL",
  "ANTHROPIC_API_BASE",
  "ANTHROPIC_CUSTOM_HEADERS",
  "ANTHROPIC_PROFILE",
  "ANTHROPIC_CONFIG_DIR",
  "ANTHROPIC_IDENTITY_TOKEN_FILE",
  "OPENAI_CUSTOM_HEADERS",
  "OPENAI_ORG_ID",
  "OPENAI_API_TYPE",
  "GOOGLE_GENAI_USE_ENTERPRISE",
  "GOOGLE_APPLICATION_CREDENTIALS",
  "GOOGLE_CLOUD_PROJECT",
  "GEMINI_API_BASE",
  "GOOGLE_GENERATIVE_AI_API_KEY",
  "AZURE_OPENAI_ENDPOINT",
  "AZURE_CLIENT_SECRET",
  "AZURE_FEDERATED_TOKEN_FILE",
  "GITHUB_TOKEN",
  "GH_TOKEN",
  "COPILOT_GITHUB_TOKEN",
  "LITELLM_PROXY_API_BASE",
  "MY_AGENT_OPENAI_URL",
  "MY_AGENT_OAUTH_TOKEN",
  "MY_AGENT_API_KEY_FILE",
  "openai_api_key",
])("%s does not reach the agent", (name) =>
  expect(pointedAtModel({ [name]: "real" }, MODEL_URL)[name]).not.toBe("real"),
);

test("a provider's key or address is known by its value, and other settings stay", () => {
  const kept = {
    OPENAI_MODEL: "m",
    ANTHROPIC_LOG: "debug",
    NODE_AUTH_TOKEN: "for-private-packages",
    GITHUB_SHA: "1",
    DATABASE_URL: "postgres://db",
    GOOGLE_CHROME_BIN: "/c",
  };
  const telling = { MINE: `sk-${"a".repeat(30)}`, SETTINGS: '{"url":"https://api.openai.com/v1"}' };
  const env = pointedAtModel({ ...kept, ...telling }, MODEL_URL);
  expect(env).toMatchObject({ ...kept, GEMINI_API_BASE: MODEL_URL, GOOGLE_GENERATIVE_AI_API_KEY: `${CANARY}-key` });
  expect([env.MINE, env.SETTINGS]).toEqual([undefined, undefined]);
});

test.each([
  [{}, "127.0.0.1"],
  [{ NO_PROXY: "" }, "127.0.0.1"],
  [{ no_proxy: "*" }, "*"],
  [{ NO_PROXY: ".corp" }, ".corp,127.0.0.1"],
])("with %j, loopback goes through no proxy of an agent with its own model", (env, hosts) =>
  expect(environment.withoutProxyForLoopback(env)).toMatchObject({ NO_PROXY: hosts, no_proxy: hosts }),
);
