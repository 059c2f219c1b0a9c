import { createHash } from "node:crypto";
import { dig, type JsonObject, objectsAt } from "../support/json.js";
import { jsonText } from "./dialects/values.js";

const USUAL_DIMENSIONS = 1536;
const MOST_DIMENSIONS = 4096;
/** OpenAI's limit. */
const MOST_INPUTS = 2048;

/** Of length 1. The same input gets the same vector, and others are far from it. */
function vectorOf(input: unknown, wanted: unknown): number[] {
  const isValid = Number.isInteger(wanted) && Number(wanted) > 0 && Number(wanted) <= MOST_DIMENSIONS;
  const outputLength = isValid ? Number(wanted) : USUAL_DIMENSIONS;
  const bytes = createHash("shake256", { outputLength }).update(jsonText(input)).digest();
  return [...bytes].map((byte) => (byte < 128 ? 1 : -1) / Math.sqrt(outputLength));
}

/** A list of numbers is one input, in tokens. */
const inputsIn = ({ input }: JsonObject): unknown[] =>
  Array.isArray(input) && typeof input[0] !== "number" ? input.slice(0, MOST_INPUTS) : [input];

export function openAiEmbeddings(body: JsonObject, tokens: number): JsonObject {
  const written = (vector: number[]): unknown =>
    body.encoding_format === "base64" ? Buffer.from(new Float32Array(vector).buffer).toString("base64") : vector;
  return {
    object: "list",
    model: body.model,
    data: inputsIn(body).map((input, index) => ({
      object: "embedding",
      index,
      embedding: written(vectorOf(input, body.dimensions)),
    })),
    usage: { prompt_tokens: tokens, total_tokens: tokens },
  };
}

export const ollamaEmbeddings = (body: JsonObject): JsonObject => ({
  model: body.model,
  embeddings: inputsIn(body).map((input) => vectorOf(input, body.dimensions)),
});

export const ollamaEmbedding = ({ prompt }: JsonObject): JsonObject => ({ embedding: vectorOf(prompt, undefined) });

export const geminiEmbedding = (body: JsonObject): JsonObject => ({
  values: vectorOf(dig(body, "content", "parts"), body.outputDimensionality),
});

export const geminiEmbeddings = (body: JsonObject): JsonObject => ({
  embeddings: objectsAt(body, "requests").slice(0, MOST_INPUTS).map(geminiEmbedding),
});
