import { describe, expect, it } from "vitest";
import { named } from "../../test/manifests.ts";
import { readManifests } from "../manifest/read.ts";
import { withoutCredentials } from "./addresses.ts";
import { DOTS, maskAddresses } from "./masker.ts";
import { maskerFor } from "./texts.ts";

const dotted = (text: string): string => text.replaceAll("§", DOTS);

describe("an address", () => {
  it.each([
    ["https://ci:hunter2@host/a", "https://§@host/a"],
    ["oci://ci:p@ss/w0rd@host/a", "oci://§@host/a"],
    ["`https://ci:hunt…`", "`https://§…`"],
    ["jdbc:sqlserver://db;user=a;password=hunter2;a=b", "jdbc:sqlserver://db;user=a;password=§;a=b"],
    ["Server=db; Pwd=hunter2", "Server=db; Pwd=§"],
    ["dsn: app:hunter2@tcp(db:3306)/x", "dsn: §@tcp(db:3306)/x"],
    ["redis://:hunter2@host:6379", "redis://§@host:6379"],
    ["https://ghp_0123456789abcdef@host", "https://§@host"],
    ["https://host/v.yaml?ref=main&private_token=abc&a=b", "https://host/v.yaml?ref=main&private_token=§&a=b"],
    ["`http://a:b@one`, http://c:d@two", "`http://§@one`, http://§@two"],
    ["http://one:80,http://c:d@two", "http://one:80,http://§@two"],
  ])("%s loses its credentials", (text, expected) => {
    expect(maskAddresses(text)).toBe(dotted(expected));
  });

  it.each([
    "ssh://git@host/a.git",
    "oci://host:5000/chart@sha256:0123",
    "oci://host/chart:1.0@sha256:0123",
    "postgres://app:$(PASSWORD)@db",
    "postgres://app:{{ .Values.password }}@db",
    "such as https://user:password@host",
    "https://host/?tokens=3",
    "Server=db;Password={{ .Values.password }}",
    "app:$(PASSWORD)@tcp(db)/x",
  ])("%s has none", (text) => {
    expect(maskAddresses(text)).toBe(text);
  });

  it("still works without them", () => {
    expect(withoutCredentials("https://ci:hunter2@host/a")).toBe("https://host/a");
  });
});

const maskerOf = (text: string) => maskerFor({ inputs: [readManifests([{ name: "in", text }])] });

it("masks a value in JSON that is quoted once more", () => {
  const mask = maskerOf(`${named("Secret", "s")}stringData: { k: 'a&b<"c-42' }\n`);
  expect(mask(JSON.stringify(String.raw`{"k":"a\u0026b\u003c\"c-42"}`))).toBe(JSON.stringify(dotted('{"k":"§"}')));
});

it.each([
  ["HelmRelease", "{ values: { auth: { password: hunter2 } } }"],
  ["Application", "{ source: { helm: { parameters: [{ name: auth.password, value: hunter2 }] } } }"],
  ["Application", '{ source: { helm: { values: "auth:\\n  password: hunter2" } } }'],
])("masks a password in the %s with %s", (kind, spec) => {
  expect(maskerOf(`${named(kind, "a")}spec: ${spec}\n`)(spec)).toBe(spec.replace("hunter2", DOTS));
});

describe("a Secret's value elsewhere", () => {
  const entries = { on: "true", user: "admin", password: "admin", tier: "production", port: "5432", token: "s3cr3t-x" };
  const more = { host: "shop-db1.shop.svc", rootPassword: "swordfish", url: "amqp://app:r4bbit-pw@queue" };
  const text = `${named("Secret", "shop-db1")}stringData: ${JSON.stringify({ ...entries, ...more })}\n`;
  const mask = maskerFor({ inputs: [readManifests([{ name: "in", text }])] });

  it.each([
    ["--token=s3cr3t-x --verbose", "--token=§ --verbose"],
    [`auth: ${btoa("s3cr3t-x")}`, "auth: §"],
    ["`a s3cr3t…` is too long", "`a §…` is too long"],
    ["It is swordfish, or r4bbit-pw.", "It is §, or §."],
    ["password: admin\nrole: admin", "password: §\nrole: admin"],
    ["- name: DB_PASSWORD\n  value: admin", "- name: DB_PASSWORD\n  value: §"],
  ])("is masked in %j", (said, expected) => {
    expect(mask(said)).toBe(dotted(expected));
  });

  it("is left alone where it is an everyday word, or an object's name", () => {
    const said = "It is true that the admin of production uses port 5432 on shop-db1.shop.svc, with `useToken: true`.";
    expect(mask(said)).toBe(said);
  });
});
