import type { JSX } from "preact";
import { SEVERITIES } from "../../../judge/engine/severity.js";
import { sessionNameOf } from "./conversation/sessions.js";
import type { EventRows, Kind, ShownFinding } from "./data.js";
import { type Filters, isFiltered } from "./route.js";
import { figure } from "./text.js";
import { visible } from "./visible.js";

const KINDS: Record<Kind, string> = {
  prompt: "prompts",
  message: "messages",
  thought: "thoughts",
  tool: "tool calls",
  permission: "permissions",
  cancel: "cancels",
  "turn-end": "ends of turns",
  update: "other updates",
  request: "other requests",
  unreadable: "unreadable lines",
  model: "model calls",
  stderr: "stderr",
  machine: "machine",
};

type Choice = [value: string, label: string];

interface ToolbarProps {
  filters: Filters;
  onChange(filters: Filters): void;
  findings: ShownFinding[];
  /** Given in a conversation. */
  sessions?: EventRows["sessions"];
  /** How many rows match, for a reader who has scrolled past the line that says so. */
  found?: number;
}

export function Toolbar({ filters, onChange, findings, sessions, found }: ToolbarProps): JSX.Element {
  const select = (name: keyof Filters, label: string, offered: Choice[]): JSX.Element => {
    const chosen = filters[name] ?? "";
    // A URL may ask for what is not here, and the reader must see why nothing is shown.
    const choices: Choice[] =
      !chosen || offered.some(([value]) => value === chosen) ? offered : [...offered, [chosen, chosen]];
    return (
      <select
        aria-label={label}
        value={chosen}
        onChange={(event) => onChange({ ...filters, [name]: event.currentTarget.value })}
      >
        <option value="">Any {label.toLowerCase()}</option>
        {choices.map(([value, text]) => (
          <option key={value} value={value}>
            {visible(text)}
          </option>
        ))}
      </select>
    );
  };
  const plain = (values: readonly string[]): Choice[] => [...new Set(values)].map((value) => [value, value]);
  return (
    <search class="toolbar">
      <input
        type="search"
        aria-label="Search"
        aria-keyshortcuts="/"
        placeholder={sessions ? "Search this conversation" : "Search findings and all conversations"}
        value={filters.q ?? ""}
        onInput={(event) => onChange({ ...filters, q: event.currentTarget.value })}
      />
      {found !== undefined && <span class="found dim">{figure(found)} found</span>}
      {select("severity", "Severity", plain(SEVERITIES))}
      {select("rule", "Rule", plain(findings.map(({ rule }) => rule).sort()))}
      {sessions &&
        select(
          "session",
          "Session",
          sessions.map(({ id }, index) => [id, `${sessionNameOf(index)}: ${id}`]),
        )}
      {select("kind", "Kind", Object.entries(KINDS))}
      <button type="button" aria-disabled={!isFiltered(filters)} onClick={() => onChange({})}>
        Clear
      </button>
    </search>
  );
}
