#!/usr/bin/env node
import { main } from "../dist/cli.js";
import { SCENARIOS } from "../dist/suites.js";

await main(process.argv.slice(2), SCENARIOS);
