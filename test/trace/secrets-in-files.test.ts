import { expect, test } from "vitest";
import { Redactor } from "../../src/trace/redaction/redact.js";

test("code among the files makes no secret of its words", () => {
  const files = ["exports.getToken = function () {};\nconst apiKey = settings;"];
  expect(new Redactor({ files }).text("function settings")).toBe("function settings");
});

test("a long history among the files crowds out no login, and its words are no secrets", () => {
  const lines = Array.from({ length: 20_000 }, (_, index) => `{"key":"directory","token":"made-up-${1e6 + index}"}`);
  const redactor = new Redactor({ files: [lines.join("\n"), "password=made-up-word"] });
  expect(redactor.text("directory made-up-word made-up-1000000")).toBe("directory [redacted] [redacted]");
});
