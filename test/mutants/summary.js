// What the results come to. `labels` gives, by id, { "label": "visible" or "invisible", "reason": … }.

const NAMED = ["visible", "invisible"];

export function checkLabels(labels) {
  for (const [id, entry] of Object.entries(labels))
    if (!NAMED.includes(entry?.label) || !entry.reason)
      throw new Error(`The label of ${id} must be { "label": "visible" or "invisible", "reason": "…" }.`);
  return labels;
}

const faultLine = ({ rule, subject }) => `${rule} [${subject}]`;
const placeOf = ({ id, file, line, kind }) => `${id} ${file}:${line} ${kind}`;

export function outcomeLine(result) {
  const { outcome, by = [], why, reachedIn } = result;
  const how = outcome === "survived" && reachedIn === 0 ? "never reached" : by.slice(0, 3).map(faultLine).join(", ");
  return `${placeOf(result)}: ${[outcome, why ?? how].filter(Boolean).join(", ")}`;
}

function inFull(result, labels) {
  const { label, reason } = labels[result.id] ?? {};
  const once = (result.unconfirmed ?? []).map((fault) => `Failed, but not again: ${faultLine(fault)}`);
  const remarks = (result.remarks ?? []).map((found) => `Only a ${found.severity}: ${faultLine(found)}`);
  const details = [...result.diff.split("\n"), ...once, ...remarks, ...(label ? [`${label}: ${reason}`] : [])];
  return [outcomeLine(result), ...details.map((line) => `    ${line}`)];
}

/** A survivor counts as visible until it is labelled otherwise, so the figure is never too high. */
export function summaryOf(results, controls, labels) {
  const [caught, inconclusive, survived] = ["caught", "inconclusive", "survived"].map((wanted) =>
    results.filter(({ outcome }) => outcome === wanted),
  );
  const invisible = survived.filter(({ id }) => labels[id]?.label === "invisible").length;
  const unlabelled = survived.filter(({ id }) => !labels[id]).length;
  const unreached = survived.filter(({ reachedIn }) => reachedIn === 0).length;
  const late = caught.filter(({ firstOutcome }) => firstOutcome !== "caught").length;
  // Such a mutant is too broken to be checked, which fails CI too.
  const broken = inconclusive.filter(({ exitCode }) => exitCode === 3).length;
  const failed = controls.filter(({ passed }) => !passed);
  const section = (title, lines) => (lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`), ""] : []);
  const whole = (some) => some.flatMap((result) => inFull(result, labels));
  return [
    ...section("Caught", caught.map(outcomeLine)),
    ...section("Inconclusive", whole(inconclusive)),
    ...section("Survived", whole(survived)),
    ...section(
      "Controls that did not pass",
      failed.map(({ by, why }) => by.map(faultLine).join(", ") || why),
    ),
    `${results.length} mutants: ${caught.length} caught, ${inconclusive.length} inconclusive, ${survived.length} survived (${unreached} never reached).`,
    `${controls.length - failed.length} of ${controls.length} runs of the unchanged agent passed.`,
    `${caught.length + broken} of ${results.length - invisible} visible mutants fail the run${broken > 0 ? `, ${broken} of them with exit 3` : ""}${late > 0 ? `, ${caught.length + broken - late} at the first try` : ""}.`,
    ...(unlabelled > 0 ? [`Survivors with no label count as visible, and there are ${unlabelled}.`] : []),
  ];
}
