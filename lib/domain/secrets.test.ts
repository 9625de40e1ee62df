import fc from "fast-check";
import { expect, test } from "vitest";
import { findSecrets, MASK, maskValue, replaceSpans } from "./secrets";

const masked = (text: string) => replaceSpans(text, findSecrets(text), MASK);

test.each([
  '{"api_key": "§", "n": 1}',
  "{'api_key': ['§', '§'], 'n': 1}",
  "pretrained=tiny,token=§,max_length=8",
  "export HF_TOKEN=§\n",
  "aiperf profile --api-key § --streaming",
  "aiperf profile --api-key \n'§' --streaming",
  '{"cli_command": "aiperf --api-key \\"§\\" -H \\"X-Team:§\\""}',
  "aiperf -H 'Accept:text/plain' 'X-Team:§' --isl 8",
  '{"headers": [["Accept", "text/plain"], ["X-Team", "§"]]}',
  "Authorization: Bearer §\r\n",
  "https://ci:§@models.example/v1?api_key=§&n=1",
  "ServerArgs(api_key='§', port=1)",
  '<failure message="password=&quot;§&quot;"/>',
  "\x1b[3m -H \x1b[0m\x1b[3;32m'X-Team:§'\x1b[0m",
  "\x1b[33mapi_key\x1b[0m=\x1b[32m'§'\x1b[0m",
])("masks %j", (template) => {
  expect(masked(template.replaceAll("§", "s3cr3t-Value"))).toBe(template.replaceAll("§", MASK));
});

const TOKENS = "hf_ sk- nvapi- ghp_ ghr_ github_pat_ glpat- xoxb- sbt_"
  .split(" ")
  .map((start) => start + "aB3".repeat(14));
const NAMES = "API_KEY Secret passwd Authorization COOKIE credentials access_Token".split(" ");

test.each([
  ...[...TOKENS, `AKIA${"A1".repeat(8)}`].map((token) => ["§ now", token]),
  ...NAMES.map((name) => [`${name}=§`, "hunter2"]),
  ["headers={'X-Team': '§'}", "hunter2"],
  ["--header 'X-Team:§'", "hunter2"],
  ["-H\t'X-Team:§'", "hunter2"],
  ["amqp://ci:§@host", "hunter2"],
  ["Bearer §", "abcdef.0123456789"],
  ["-----BEGIN RSA PRIVATE KEY-----\n§", "MIIEvQIBADANBgkqhkiG9w0B"],
])("masks %j holding %s at any place, on either side of where the search reads on", (template, secret) => {
  for (const length of [1, 2, ...Array.from({ length: 24 }, (_, back) => (32 << 10) + 1 - back)]) {
    const before = `${"世".repeat(length - 1)} `;
    expect(masked(before + template.replace("§", secret)).slice(length)).toBe(template.replace("§", MASK));
  }
});

test.each([
  '{"api_key": null, "time_to_first_token": {"avg": 1}, "eos_token": "<|end|>", "max_tokens": 128}',
  "api_key=None, use_auth_token=True, --api-key <redacted> --api-key $KEY",
  "Decode batch, #token: 22848, token usage: 0.91, per token: 12.5ms",
  "http://127.0.0.1:8000/v1 reached by ci@node",
  '{"message": "invalid api_key: ", "code": 401}',
  '{"prompt": "Enter password:"}',
  '<failure message="no api_key=" type="Error">',
])("leaves %j alone", (text) => expect(masked(text)).toBe(text));

test("a field is a secret by its name, too", () => {
  expect([
    maskValue("env.HF_TOKEN", "abc"),
    maskValue("env.HF_TOKEN", "}abc"),
    maskValue("env.aiperf", "0.8.0"),
  ]).toEqual([MASK, MASK, "0.8.0"]);
});

test("masked JSON is still JSON, with the same keys and lines", () => {
  const word = fc.constantFrom(
    "api_key",
    "--api-key",
    " -H ",
    "headers",
    "password",
    "Bearer ",
    "://",
    "=",
    ":",
    " ",
    "'",
    '"',
    "\\",
    "\n",
    ",",
    "[",
    "]",
    "{",
    "@",
    "abc123xyz",
  );
  const text = fc.array(word, { maxLength: 7 }).map((words) => words.join(""));
  fc.assert(
    fc.property(text, text, fc.constantFrom(0, 2), (first, second, indent) => {
      const json = JSON.stringify({ first, second, list: [first, 1], last: "it's" }, null, indent);
      expect(JSON.parse(masked(json))).toEqual({
        first: expect.any(String),
        second: expect.any(String),
        list: [expect.any(String), 1],
        last: "it's",
      });
      expect(masked(json).split("\n")).toHaveLength(json.split("\n").length);
    }),
    { seed: 1, numRuns: 10_000 },
  );
});
