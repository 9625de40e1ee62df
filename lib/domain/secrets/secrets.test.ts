import fc from "fast-check";
import { SaxesParser } from "saxes";
import { describe, expect, test } from "vitest";
import { Document, parse as parseYaml } from "yaml";
import { findSecrets, MASK, maskName, maskPath, maskValue, replaceSpans } from ".";

const masked = (text: string) => replaceSpans(text, findSecrets(text), MASK);

const TOKENS = "hf_ sk- nvapi- ghp_ ghr_ github_pat_ glpat- xoxb- sbt_"
  .split(" ")
  .map((start) => start + "aB3".repeat(14));

const HARMLESS = [
  '{"api_key": null, "time_to_first_token": {"avg": 1}, "eos_token": "<|end|>", "max_tokens": 128}',
  "api_key=None, use_auth_token=True, --api-key <redacted> --api-key $KEY",
  "Decode batch, #token: 22848, token usage: 0.91, per token: 12.5ms",
  "http://127.0.0.1:8000/v1 reached by ci@node",
  '{"message": "invalid api_key: ", "code": 401}',
  '{"prompt": "Enter password:"}',
  '<failure message="no api_key=" type="Error">',
  "nvcr.io/nvidia/tritonserver:25.01-py3@sha256:0123abcd vllm:nightly@sha256:0123abcd docker://ubuntu:jammy@sha256:01ab",
  "git@github.com:org/repo git@github.com:repo@dev ssh://git@host:22/org/repo@dev git+ssh://git@host:org/repo@dev",
  "https://ci@host/repo https://github.com/org/repo@dev postgres://stressboard_reader@db https://host?to=a1@b.example",
  "http://node:8000,5,ci@node http://node:8000/users/@me",
  "ci@corp.example mailto:ci@corp.example From:ci@corp.example INFO:root:ci@node ssh:root@10.0.0.1:22",
  "humaneval:pass@1 gsm8k:maj@8 pass@k: 0.5 npm:react@latest model:chat@main libc.so.6:malloc@GLIBC_2.2.5 std::sort@node",
  "09:00:01@node 2026-07-14T09:00:01.123Z@node cuda:0@node-1 rank:12@node node:29500@eth0 pid:1234567@node",
  "docker run -u 1000:1000 -p 8000:8000 image; python -u serve.py; ssh login -p 2222; srun -w login -p batch",
  "curl -s http://host | docker run -u 1000:1000 image",
  "curl http://host\ndocker run -u 1000:1000 image",
  '{"probe": "curl http://host", "run": "docker run -u 1000:1000 image"}',
  "curl -u ci --user-agent a:b -u $USER:$PASSWORD http://host; mysql -p runs",
  "docker login -u ci --password-stdin nvcr.io && docker run -p 8000:8000 image",
  "ENABLE_X_PASS=1 FUSE_NORM_PASS=on TESTS_PASS=12 RATE_PASS=0.93 LLVM_PASS=inline BYPASS=cache PWD=/work OLDPWD=/root",
  "{'post_grad_custom_post_pass': 'abc123', 'pass_config': {'enable_fusion': True}}, norm_pass=NormPass(eps=1)",
  "forward_pass=eager attn_pass: 12.5ms\nquant_pass: replaced 3 patterns\n--- PASS: TestServe\npass: everything",
  "auth: disabled, auth=kerberos5, Bearer authentication is off",
  "- name: HF_TOKEN\n  valueFrom:\n    secretKeyRef:\n      name: hf-secret\n      key: token\n- name: TP\n  value: four\n",
  "- value: four\n  name: TP\n- name: HF_TOKEN\n- value: eight\n  name: PP\n- name: API_KEY\n  value: $(KEY)\n",
  "HF_TOKEN:  <set to the key 'token' in secret 'hf'>  Optional: false\npassword:  12 bytes\nsecret: {secretName: hf}",
  '[{"name": "api_key", "value": 12}, {"name": "HF_TOKEN"}, {"value": "four", "name": "TP"}]',
  '<property name="INTER_TOKEN" value="12.5"/><property name="password"/><property name="tp" value="four"/>',
  "<secret><name>hf</name></secret> https://user:<password>@host",
  '["name: password", "value: ", "four"]',
  "<failure message='no api_key=' type='Error'>",
  '{"key": "-----BEGIN PRIVATE KEY-----", "ns": 1784019601000000000}',
];

const SECRET = "s3cr3t-Value";
const WITH_SECRETS = [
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
  "Authorization=Bearer%20§&n=1",
  "GET /v1?auth=Bearer+§ HTTP/1.1",
  "authorization: bearer §",
  '1,"{""api_key"": ""§""}",2',
  // Addresses
  "tester:§@192.0.2.10:8000,gauge,4,0,8",
  "scraping user:§@host and ci@corp.example:§@db.example/metrics",
  "root:§@tcp(db:3306)/runs endpoint=ci:§@[::1]:8000",
  "https://ci@corp:§@host/a@b",
  "https://§@github.com/org/repo.git git+https://§:x-oauth-basic@host https://§:@host",
  "redis://:§@cache:6379,ci:§@other:6379",
  // Commands
  "curl -u ci:§ https://host",
  "curl -sS -H 'Content-Type: a; b' https://host?a=1&b=2 --user 'ci:§' -U proxy:§",
  'curl -sSu ci:§ --user=ci:§ -uci:§ -u ci:"§" -u §: https://host',
  'curl -d "{\\"a\\": 1}" \\\n  -u "ci:§" \\\n  https://host',
  "Command '['curl', '-u', 'ci:§', 'https://host']' failed",
  '["curl","--user","ci:§"]',
  "docker login -u ci -p § nvcr.io && docker run -p 8000:8000 image",
  "podman login nvcr.io -p='§'; helm registry login host -p§",
  "echo § | docker login -u ci --password-stdin nvcr.io",
  "sshpass -p § ssh -p 2222 node",
  "mysql -u root -p§ runs; redis-cli -p 6379 -a §",
  // Short names
  "DB_PASS=§ REGISTRY_PASS='§' MYSQL_PWD=§ TEST_PASS=§ --pass § smtp.pass=§ GPG_PASSPHRASE=§",
  '{"db_pass": "§", "redisPass": "§", "user": "ci", "pass": "§"}',
  "PASS=§",
  // Kubernetes
  "env:\n- name: HF_TOKEN\n  value: §\n- name: PORT\n  value: '8000'\n",
  'env:\r\n  - value: "§"\r\n    name: "DB_PASS"\r\n  - value: 1\r\n    name: TP\r\n',
  "env: [{name: NGC_API_KEY, value: §}, {value: §, name: HF_TOKEN}, {name: TP, value: 4}]",
  "- name: HF_TOKEN\n  value: |-\n    §\n    §\n- name: TP\n  value: four\n",
  "2026-07-14T09:00:01Z - name: HF_TOKEN\n2026-07-14T09:00:01Z   value: §\n",
  '[{\n  "name": "HF_TOKEN",\n  "value": "§"\n}, {"value":"§","name":"x-api-key"}, {"name":"TP","value":"4"}]',
  "V1EnvVar(name='HF_TOKEN', value='§') EnvVar{Name:HF_TOKEN,Value:§,ValueFrom:nil,}",
  "    Environment:\n      HF_TOKEN:  §\n      DB_PASS:   §\n      TP:        4\n",
  'args:\n  - --api-key\n  - §\n  - --port\n  - "8000"\n["--api-key","§"]',
  // XML
  '<property name="tp" value="4"/><property name="HF_TOKEN" value="§"/><property name="pp" value="1"/>',
  "<property value='4' name='tp'/><property value='§' type='text' name='db.password'/>",
  '<property name="api_key"\n  type="text" value="§" />',
  '<entry key="password">§</entry><password>§</password><secret><![CDATA[§]]></secret>',
  "<property>\n<name>fs.s3a.secret.key</name>\n<value>§</value>\n</property>",
];

const inXml = (text: string) =>
  text
    .replace(/&/g, "&amp;")
    .replace(/</g, "&lt;")
    .replace(/>/g, "&gt;")
    .replace(/"/g, "&quot;")
    .replace(/\n/g, "&#10;");
const inJson = (text: string) => JSON.stringify({ log: text, n: 1 });
const byCode = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
/** The ways in which one text is written inside another. */
const WRAPPINGS: Record<string, (text: string) => string> = {
  "as it is": (text) => text,
  "after a line feed in JSON": (text) => inJson(`started\n${text}\nended`),
  "after a tab in JSON in JSON": (text) => inJson(inJson(`started\r\n\t${text}`)),
  "in JSON with escaped slashes": (text) => inJson(text).replaceAll("/", "\\/"),
  "in JSON with \\u escapes": (text) => `{"log": "${`started\n${text}`.replace(/[^\w§.-]/g, byCode)}"}`,
  "in an XML attribute": (text) => `<failure message="${inXml(`started\n${text}`)}"/>`,
  "in a URL": (text) => `GET /?q=${encodeURIComponent(`started\n${text}`).replaceAll("%C2%A7", "§")} HTTP/1.1`,
};

describe.each(Object.entries(WRAPPINGS))("%s", (_name, wrap) => {
  test.each(WITH_SECRETS)("masks %j", (template) => {
    expect(masked(wrap(template).replaceAll("§", SECRET))).toBe(wrap(template).replaceAll("§", MASK));
  });
  test.each(HARMLESS)("leaves %j alone", (text) => expect(masked(wrap(text))).toBe(wrap(text)));
  test.each(TOKENS)("masks %s", (token) => expect(masked(wrap(token))).toBe(wrap("§").replace("§", MASK)));
});

test.each([
  ["https://ci:§@host", "pass:w/0rd"],
  ["https://ci:§@host", "p@ss!w0rd"],
  ["ci:§@host", "p@ss!w0rd=="],
  ["ci:§@10.0.0.1:5432", "1234"],
  ['{"url": "https:\\/\\/ci:§@host\\/v1"}', "ab\\u0026cd"],
  ["Bearer%20§", "abc%2Fdef%2B0123456789%3D"],
  ["password=§&n=1", "ab%20cd"],
  ['{"password": "§"}', 'a\\nb\\"c'],
  ["  DB_PASS:  §\n", "a;b&c)d"],
  ["DB_PASS=§", "1234"],
  ["NODE_PASS=§ python serve.py", "swordfish"],
  ["password=§", "ab\\cd"],
  ['<property name="password" value="§"/>', "}abc"],
  ['curl -u"ci:§" host', "hunter2"],
  ["- name: HF_TOKEN # for the hub\n  value: §", "hunter2"],
  ["NODE_PASS=§", "MySecretPass"],
  ["ci:§@v100-node", "hunter2"],
  ["Bearer%20§", "onlysmallletters"],
  ["- name: DB_PASSWORD\n  value: § # rotated\n", "correct horse, battery"],
  ['<property name="password" value="§"/>', "a &amp; b"],
  ['{"auths": {"nvcr.io": {"auth": "§"}}}', "Y2k6aHVudGVyMg=="],
  ['{"key": "-----BEGIN PRIVATE KEY-----\\u000a§\\n-----END"}', "MIIEvQIBADANBg\\/kqhkiG9w0B"],
  ['{"log": "\\u001b[33mtoken\\u001b[0m=\\u001b[32m§\\u001b[0m"}', "hunter2"],
  ["b'started\\ncurl -u \"ci:§\"'", "hunter2"],
])("masks all of the secret in %j: %s", (template, secret) => {
  expect(masked(template.replace("§", secret))).toBe(template.replace("§", MASK));
});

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

test("binary data that happens to look like a login is left alone", () => {
  expect(findSecrets("\x02\x11ab:cdef@gh\x05")).toEqual([]);
});

test("a field is a secret by its name, too", () => {
  expect([
    maskValue("env.HF_TOKEN", "abc"),
    maskValue("env.HF_TOKEN", "}abc"),
    maskValue("env.aiperf", "0.8.0"),
  ]).toEqual([MASK, MASK, "0.8.0"]);
});

describe("in a name", () => {
  const idOf = (secret: string) => `test_api.py::test_login[https://ci:${secret}@host-8]`;

  test("two secrets get two masks, and a masked name stays as it is", () => {
    const [one, other] = [maskName(idOf("first-pw")), maskName(idOf("second-pw"))];
    expect(one).toMatch(/^test_api\.py::test_login\[https:\/\/ci:redacted_\w{8}@host-8\]$/);
    expect(other).not.toBe(one);
    expect(maskName(one)).toBe(one);
  });

  test.each<(id: string) => string>([
    (id) => `[gw0] [ 50%] FAILED ${id} - AssertionError`,
    (id) => `\x1b[31mFAILED\x1b[0m ${id.replace("::", "::\x1b[1m")}\x1b[0m`,
    (id) => `____ ${id.split("::")[1]} ____`,
    (id) => `<testcase classname="test_api" name="${inXml(id.split("::")[1])}"/>`,
    (id) => JSON.stringify({ test: id }),
  ])("a test's id is masked in a file as it is in the field (%#)", (written) => {
    expect(masked(written(idOf("a&b-pw")))).toBe(written(maskValue("test", idOf("a&b-pw"))));
  });

  test("a secret after a test's id gets the plain mask", () => {
    expect(masked("a.py::test_a[1] password=hunter2")).toBe(`a.py::test_a[1] password=${MASK}`);
  });

  test.each([
    ["api_key=§/c8/server.log", "hunter2"],
    ["logs/password=§.log.1", "hunter2"],
    ["ci:§@node:8000/metrics.csv", "hunter2"],
    ["https:/§@host/run.json", "0123456789abcdef"],
    ["server_§.tar.zst", TOKENS[0]],
  ])("a path keeps its folders and ending: %s", (template, secret) => {
    expect(maskPath(template.replace("§", secret)).replace(/redacted_\w{8}/, "§")).toBe(template);
  });
});

describe("whatever the text", () => {
  const word = fc.constantFrom(
    ...`api_key --api-key headers password DB_PASS :// https:// = : ' " \\ , [ ] { @ @host & %22 %5C < > name value | abc123xyz`.split(
      " ",
    ),
    ...[" ", "\n", " -H ", "Bearer ", "curl -u ", "docker login -p ", "name: HF_TOKEN", "\n  value: ", "password='"],
  );
  const text = fc.array(word, { maxLength: 7 }).map((words) => words.join(""));
  const runs = { seed: 1, numRuns: 10_000 };
  const recordOf = (first: unknown, second: unknown) => ({ first, n: 1, second, list: [first, 1], last: "it's" });
  const shape = recordOf(expect.any(String), expect.any(String));

  test("masked JSON is still JSON, with the same keys, numbers and lines", () => {
    fc.assert(
      fc.property(text, text, fc.constantFrom(0, 2), (first, second, indent) => {
        const json = JSON.stringify(recordOf(first, second), null, indent);
        expect(JSON.parse(masked(json))).toEqual(shape);
        expect(masked(json).split("\n")).toHaveLength(json.split("\n").length);
      }),
      runs,
    );
  });

  test("masked XML is still XML, with the same elements", () => {
    fc.assert(
      fc.property(text, text, (first, second) => {
        const xml = `<a><b one="${inXml(first)}" n="1" two="${inXml(second)}">${inXml(first).replaceAll("&quot;", '"')}</b><c n="it's">${inXml(second)}</c></a>`;
        const [parser, tags] = [new SaxesParser(), []];
        parser.on("opentag", ({ name, attributes }) => tags.push([name, ...Object.keys(attributes)].join()));
        parser.write(replaceSpans(xml, findSecrets(xml), "[redacted]")).close();
        expect(tags).toEqual(["a", "b,one,n,two", "c,n"]);
      }),
      runs,
    );
  });

  test("a variable in a masked manifest has lost its value, and its neighbours have not", () => {
    const secret = fc.stringMatching(/^[A-Za-z][\w!@#%^*+=./ -]{4,20}\d$/);
    const style = fc.constantFrom("PLAIN", "QUOTE_DOUBLE", "QUOTE_SINGLE", "BLOCK_LITERAL");
    const manifest = (value: string) => ({
      env: [
        { name: "HF_TOKEN", value },
        { name: "TP", value: 4 },
      ],
    });
    fc.assert(
      fc.property(secret, style, (value, type) => {
        const document = new Document(manifest(value));
        Object.assign(document.getIn(["env", 0, "value"], true), { type });
        expect(parseYaml(masked(String(document)))).toEqual(manifest(MASK));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
