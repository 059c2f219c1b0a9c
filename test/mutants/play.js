// play.js ORDER ARGUMENTS...: the command line, with the built-in scenarios in the order of a JSON list of ids.
import { main } from "../../dist/cli.js";
import { SCENARIOS } from "../../dist/suites.js";

const [order, ...args] = process.argv.slice(2);
const ids = JSON.parse(order);
const placeOf = ({ id }) => (ids.includes(id) ? ids.indexOf(id) : ids.length);

// The parent lets another run start while this one only waits.
let before = process.cpuUsage();
setInterval(() => {
  const { user, system } = process.cpuUsage(before);
  before = process.cpuUsage();
  process.send({ cpuMs: (user + system) / 1000 });
}, 1000);
process.on("disconnect", () => process.exit(1));

await main(
  args,
  SCENARIOS.toSorted((a, b) => placeOf(a) - placeOf(b)),
);
