import { win32 } from "node:path";
// macOS and Windows, against fakes of what their programs print.
import { describe, expect, test } from "vitest";
import { lookUpProgram } from "../../src/client/registry/places.js";
import { caveatOn, refuseIfMissing } from "../../src/machine/agent/launch.js";
import { identityOf, ProcessTree } from "../../src/machine/agent/process-tree.js";
import { macos } from "../../src/machine/system/macos.js";
import { windows } from "../../src/machine/system/windows.js";
import batchWrapper from "../../src/rules/registry/batch-wrapper.js";
import { windowsLine } from "../../src/support/text.js";
import { judge, OPEN, raw, SCENARIO } from "../support/traces.js";

const START = Date.UTC(2026, 0, 5, 9, 30, 0);

/** `at` is in seconds after our own start, and the clock stands at second 10. */
function machine(rowsFor, files = []) {
  const fake = { processes: [], killed: [] };
  fake.host = {
    output: (program, args) => rowsFor(program, args, fake.processes),
    kill(pid, signal) {
      if (signal !== 0) fake.killed.push(pid);
      return fake.processes.some((entry) => entry.pid === pid);
    },
    isFile: (path) => files.some((file) => file.toLowerCase() === path.toLowerCase()),
    now: () => START + 10_000,
    startedAt: START,
  };
  return fake;
}

function ps(program, args, processes) {
  expect(program).toBe("ps");
  const listed = processes.filter(({ pid }) => args.includes("-A") || args.includes(String(pid)));
  const row = ({ pid, parent = 1, group = pid, stat = "S", at, command = "node a.js", variables = "" }) =>
    args.includes("-Eww")
      ? `  ${pid} ${command} PATH=/bin ${variables}`
      : `  ${pid}  ${parent}  ${group} ${stat}   Mon Jan  5 ${new Date(START + at * 1000).toISOString().slice(11, 19)} 2026     ${command}`;
  return listed.map(row).join("\n");
}

function powershell(program, _args, processes) {
  expect(program).toBe("powershell.exe");
  return processes
    .map(({ pid, parent = 4, at, command = "" }) => `${pid} ${parent} ${START + at * 1000} ${command}\r\n`)
    .join("");
}

describe.each([
  ["macOS", macos, ps],
  ["Windows", windows, powershell],
])("%s", (_, systemOn, rowsFor) => {
  function started() {
    const fake = machine(rowsFor);
    const system = systemOn(fake.host);
    return Object.assign(fake, { tree: new ProcessTree(identityOf(100, "MARK", system), system) });
  }
  const ended = ({ tree, killed }) => tree.signal("SIGKILL") ?? killed.toSorted();
  const [ROOT, CHILD] = [
    { pid: 100, at: 10 },
    { pid: 101, parent: 100, group: 100, at: 11, command: 'node "a b.js"' },
  ];

  test("ends the agent and its descendants, and nothing else", () => {
    const fake = started();
    fake.processes = [
      ROOT,
      CHILD,
      { pid: 102, parent: 101, at: 12 },
      { pid: 200, at: 12 },
      { pid: 201, parent: 100, at: -60 },
    ];
    expect(fake.tree.members()[1].command()).toBe('node "a b.js"');
    expect(ended(fake)).toEqual([100, 101, 102]);
  });

  test("ends what the agent left behind", () => {
    const fake = started();
    fake.processes = [CHILD];
    expect(ended(fake)).toEqual([101]);
  });

  test("spares strangers that were given the ids of the agent and its child", () => {
    const fake = started();
    fake.processes = [ROOT, CHILD];
    fake.tree.members();
    fake.processes = [
      { pid: 100, at: 30 },
      { pid: 101, at: 31 },
      { pid: 300, parent: 100, group: 100, at: 32 },
    ];
    expect(ended(fake)).toEqual([]);
  });
});

describe("macOS", () => {
  test("takes neither a zombie nor a later process of the same id for alive", () => {
    const fake = machine(ps);
    const system = macos(fake.host);
    fake.processes = [{ pid: 100, at: 10 }];
    const [job] = system.processes();
    const aliveAs = (change) => {
      fake.processes = [{ pid: 100, at: 10, ...change }];
      return system.isAlive(job);
    };
    expect([{}, { stat: "Z+" }, { at: 20 }].map(aliveAs)).toEqual([true, false, false]);
  });

  test("knows a process that left its group and its parent by its variable", () => {
    const fake = machine(ps);
    const system = macos(fake.host);
    fake.processes = [
      { pid: 150, at: 11, variables: "MARK=1" },
      { pid: 15, at: 11 },
    ];
    expect(new ProcessTree(identityOf(100, "MARK", system), system).members()).toMatchObject([{ pid: 150 }]);
  });
});

describe("Windows", () => {
  const FILES = ["C:\\npm\\agent", "C:\\npm\\agent.cmd", "C:\\npm\\npx.cmd", "C:\\Program Files\\x\\tool.exe"];
  const system = windows(machine(powershell, FILES).host);
  const env = { Path: 'C:\\npm;"C:\\Program Files\\x"' };
  const launch = (program) => ({ command: [program], folder: "C:\\work", env });

  test("finds programs by PATHEXT, and not the shell script beside a .cmd", () =>
    expect(
      ["agent", "tool", "tool.exe", "../npm/agent.cmd", "none"].map((name) => system.locate(name, env, "C:\\work")),
    ).toEqual([FILES[1], FILES[3], FILES[3], FILES[1], undefined]));

  test("a missing command is bad usage, not a crash", () => {
    expect(() => refuseIfMissing(launch("none"), system)).toThrow('Cannot start "none": it is not on PATH.');
    expect(() => refuseIfMissing(launch("tool"), system)).not.toThrow();
  });

  test("a run says that Desktop would not start a batch file", () =>
    expect(["agent", "tool", "npx"].map((name) => caveatOn(launch(name), system))).toEqual([
      expect.stringContaining(FILES[1]),
      undefined,
      undefined,
    ]));

  test.each(["agent.py", "agent.ps1", "agent.odd", "./agent"])("a run and the registry check warn of %s", (name) => {
    const file = win32.resolve("C:\\work", name);
    const withScript = windows(machine(powershell, [file]).host);
    expect(caveatOn(launch(name), withScript)).toContain(file);
    const binaries = [{ key: "windows-x86_64", line: 3, command: [name], lookup: { file } }];
    expect(batchWrapper.check({ agents: [{ id: "mine", binaries }] })).toHaveLength(1);
  });

  test("the registry check sees a batch file behind a bare name", () => {
    const binaries = [
      { key: "windows-x86_64", line: 3, command: ["agent"], lookup: lookUpProgram("agent", env, system) },
    ];
    expect(batchWrapper.check({ agents: [{ id: "mine", binaries }] })).toMatchObject([
      { message: expect.stringContaining("agent.cmd") },
    ]);
  });

  test("commands need no sh, and no single quotes", () => {
    expect(system.throughShell("dir")).toEqual(["cmd.exe", "/d", "/c", "dir"]);
    expect(system.nodeLine("C:\\a b\\job.mjs", ["quick"])).toBe('node "C:/a b/job.mjs" quick');
    expect(windowsLine(["C:\\a.exe", "a b\\", 'say "hi" & go', "%PATH%", ""])).toBe(
      'C:\\a.exe "a b\\\\" "say ""hi"" & go" ""^%"PATH"^%"" ""',
    );
  });

  test("a rerun line is quoted for the system that the trace was made on", () => {
    const rerunOn = (name) =>
      judge([OPEN, raw("noise")], { ...SCENARIO, system: name, rerun: ["acp-check", "my agent"] }).findings[0].rerun;
    expect(["windows", "darwin"].map(rerunOn)).toEqual(['acp-check "my agent"', "acp-check 'my agent'"]);
  });
});

test("macOS reads ports, descriptors and memory from lsof and ps, and says nothing without them", () => {
  const lsof =
    "p100\nfcwd\nn/work\nftxt\nn/bin/node\nf0\nn->0x1\nf12\nPTCP\nn*:4096\nTST=LISTEN\nTQR=0\np101\nf3\nPTCP\nn127.0.0.1:5000->127.0.0.1:80\nTST=ESTABLISHED\nf4\nPUDP\nn*:53\n";
  const system = macos(machine((program) => (program === "lsof" ? lsof : " 1000\n   24\n")).host);
  expect(system.socketsOf([100, 101])).toEqual({ listening: [{ pid: 100, address: "0.0.0.0:4096" }], connections: 1 });
  expect([system.descriptorsOf([100, 101]), system.memoryOf([100, 101])]).toEqual([4, 1024 * 1024]);
  const blind = macos(machine(() => "").host);
  for (const read of [blind.socketsOf, blind.descriptorsOf, blind.memoryOf]) expect(read([100])).toBeUndefined();
});
