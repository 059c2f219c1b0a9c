import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { pointedAtModel } from "../../src/stubs/model/environment.js";
import { CANARY } from "../../src/trace/marks.js";

const MODEL_URL = "http://127.0.0.1:1";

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
    AWS_EC2_METADATA_DISABLED: "true",
  });
});

test("AWS's dummy keys and region are in a profile, where no agent takes them for a choice of Bedrock", () => {
  const env = pointedAtModel({}, MODEL_URL);
  expect(Object.keys(env).filter((name) => /^AWS_.*(KEY|TOKEN|PROFILE|REGION)/.test(name))).toEqual([]);
  expect(readFileSync(env.AWS_CONFIG_FILE, "utf8")).toMatch(/^region = \S+/m);
  expect(readFileSync(env.AWS_SHARED_CREDENTIALS_FILE, "utf8")).toContain(`aws_secret_access_key = ${CANARY}`);
});
