// A form that is made from a JSON Schema. Its inputs are named by their place, and read when it is sent.
import type { JSX } from "preact";
import { type JsonObject, tryParseJson } from "../../../../support/json.js";
import { Text } from "../text.js";
import { visible } from "../visible.js";
import type { Field } from "./data.js";

const wordsOf = (choice: unknown): string => visible(typeof choice === "string" ? choice : JSON.stringify(choice));
const choicesOf = ({ type, choices = [] }: Field): unknown[] => (type === "boolean" ? [true, false] : choices);

function checkJson({ currentTarget: input }: { currentTarget: HTMLTextAreaElement }): void {
  input.setCustomValidity(input.value === "" || tryParseJson(input.value) !== undefined ? "" : "This is not JSON.");
}

function inputOf(field: Field, name: string, required: boolean): JSX.Element {
  const { type, hint } = field;
  const shared = { id: name, name, required };
  if (type === "number") return <input type="number" step="any" placeholder={hint} {...shared} />;
  if (type === "text") return <textarea rows={1} placeholder={hint} {...shared} />;
  if (type === "lines") return <textarea rows={2} placeholder="One a line" {...shared} />;
  if (type === "json")
    return <textarea rows={2} placeholder={`JSON, such as ${hint}`} onInput={checkJson} {...shared} />;
  return (
    <select multiple={type === "choices"} {...shared}>
      {type !== "choices" && <option value="" />}
      {choicesOf(field).map((choice, index) => (
        <option key={index} value={index}>
          {wordsOf(choice)}
        </option>
      ))}
    </select>
  );
}

/** `isNeeded` is false within an object that may itself be left out. */
export function Fields({
  fields,
  path,
  isNeeded = true,
}: {
  fields: Field[];
  path: string;
  isNeeded?: boolean;
}): JSX.Element {
  return (
    <div class="fields">
      {fields.map((field, index) => {
        const { name, title, description, isRequired } = field;
        const [own, required] = [`${path}.${index}`, isNeeded && isRequired];
        const label = (
          <span class="field-name" title={title}>
            <Text>{name}</Text>
            {isRequired && <span aria-hidden="true">*</span>}
          </span>
        );
        const about = (description ?? title) && (
          <small title={description}>
            <Text>{description ?? title}</Text>
          </small>
        );
        return field.fields ? (
          <fieldset key={name}>
            <legend>{label}</legend>
            <Fields fields={field.fields} path={own} isNeeded={required} />
          </fieldset>
        ) : (
          <label key={name} for={own}>
            {label}
            {inputOf(field, own, required)}
            {about}
          </label>
        );
      })}
    </div>
  );
}

function valueIn(data: FormData, field: Field, name: string): unknown {
  const { type, fields, isRequired } = field;
  if (fields) {
    const inner = valuesIn(data, fields, name);
    return isRequired || Object.keys(inner).length > 0 ? inner : undefined;
  }
  const all = data.getAll(name).map(String);
  const [text = ""] = all;
  if (text === "") return undefined;
  if (type === "text") return text;
  if (type === "number") return Number(text);
  if (type === "lines") return text.split("\n").filter(Boolean);
  if (type === "json") return JSON.parse(text);
  const chosen = all.map((index) => choicesOf(field)[Number(index)]);
  return type === "choices" ? chosen : chosen[0];
}

/** What is left empty is left out. */
export function valuesIn(data: FormData, fields: Field[], path: string): JsonObject {
  const entries = fields.map((field, index) => [field.name, valueIn(data, field, `${path}.${index}`)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
