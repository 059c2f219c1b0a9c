// One call in the model's reply: which tool, and its arguments.
import type { JSX } from "preact";
import { visible } from "../visible.js";
import type { WholeRequest } from "./data.js";
import { useDraft } from "./drafts.js";
import { Fields, valuesIn } from "./schema-form.js";

const JOBS = { quick: "A harmless command that ends at once", long: "A harmless command that runs for 30 s" };

interface CallProps {
  request: WholeRequest;
  draft: string;
  place: number;
  /** The index of a tool, a kind of job, or nothing. */
  value: string;
  onChoose(value: string): void;
}

const pathOf = (place: number): string => `call-${place}`;

interface ArgumentsProps {
  tool: WholeRequest["tools"][number];
  path: string;
  draft: string;
}

function Arguments({ tool: { fields, name }, path, draft }: ArgumentsProps): JSX.Element {
  const [isRaw, setRaw] = useDraft(`${draft}/${path} ${name} is raw`, false);
  return (
    <div class="call">
      {fields && !isRaw ? (
        <Fields fields={fields} path={path} />
      ) : (
        <div class="fields">
          <label>
            <span class="field-name">Raw arguments</span>
            <textarea name={path} rows={2} placeholder="As the model writes them, JSON or not" />
          </label>
        </div>
      )}
      {fields && (
        <label class="dim">
          <input type="checkbox" checked={isRaw} onChange={() => setRaw(!isRaw)} /> Write them as raw text
        </label>
      )}
    </div>
  );
}

export function CallForm({ request: { tools, hasShell }, draft, place, value, onChoose }: CallProps): JSX.Element {
  const tool = value ? tools[Number(value)] : undefined;
  return (
    <>
      <div class="fields">
        <label>
          <span class="field-name">{place === 0 ? "Call a tool" : "And another"}</span>
          <select value={value} onChange={(event) => onChoose(event.currentTarget.value)}>
            <option value="">None</option>
            {tools.map(({ name }, index) => (
              <option key={index} value={index}>
                {visible(name)}
              </option>
            ))}
            {hasShell && (
              <optgroup label="Through its shell tool">
                {Object.entries(JOBS).map(([kind, words]) => (
                  <option key={kind} value={kind}>
                    {words}
                  </option>
                ))}
              </optgroup>
            )}
          </select>
        </label>
      </div>
      {tool && <Arguments key={value} tool={tool} path={pathOf(place)} draft={draft} />}
    </>
  );
}

/** The keys of a reply that these forms stand for. */
export function callsIn(data: FormData, chosen: string[], tools: WholeRequest["tools"]): object {
  const call = chosen.flatMap((value, place) => {
    const [tool, path] = [value ? tools[Number(value)] : undefined, pathOf(place)];
    const raw = data.get(path);
    if (!tool) return [];
    return {
      name: tool.name,
      ...(raw === null ? { arguments: valuesIn(data, tool.fields ?? [], path) } : { rawArguments: raw }),
    };
  });
  const job = chosen.filter((value) => value in JOBS);
  return { ...(call.length > 0 && { call }), ...(job.length > 0 && { job }) };
}
