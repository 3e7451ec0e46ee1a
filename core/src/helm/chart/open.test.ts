import fc from "fast-check";
import { gzipSync, strToU8 } from "fflate";
import { describe, expect, it } from "vitest";
import { archiveOf, chartYaml, failureOf, filesOf, openShop, tarOf, under } from "../../../test/charts.ts";
import { seeded } from "../../../test/seed.ts";
import { ChartError, chartValues, missingDependencies, openChart, renderChart, withFiles } from "../../helm.ts";
import { LIMITS } from "../template/limits.ts";
import { chartFileAt } from "./chart.ts";

const SHOP = { "Chart.yaml": chartYaml("shop"), "values.yaml": "a: 1", "templates/a.yaml": "a: {{ .Values.a }}" };
const NEEDS_DB = {
  ...SHOP,
  "Chart.yaml": chartYaml("shop", "dependencies: [{ name: db, version: 1.x, alias: store }]"),
};
const DB = { "Chart.yaml": chartYaml("db"), "values.yaml": "size: 1", "templates/b.yaml": "b: 1" };

describe("an archive", () => {
  it("opens with bytes after its end, and with any name for its folder", async () => {
    const chart = await openChart(Buffer.concat([await archiveOf(under("other", SHOP)), Buffer.alloc(100, "x")]));
    expect((await renderChart(chart)).text).toBe("---\n# Source: shop/templates/a.yaml\na: 1\n");
  });

  it("opens from an ArrayBuffer, and not from its path", async () => {
    const { buffer } = Uint8Array.from(await archiveOf(under("shop", SHOP)));
    expect((await openChart(buffer)).metadata.name).toBe("shop");
    await expect(openChart("shop.tgz" as never)).rejects.toThrow("takes the bytes of an archive");
  });

  it.each(["shop/../../etc/x", "shop//etc/x", "shop/c:/x", "shop\\..\\x", "Chart.yaml"])(
    "is refused for the path %s",
    async (path) => {
      const error = await failureOf(openChart(await archiveOf({ ...under("shop", SHOP), [path]: "x" })));
      expect(error).toMatchObject({ code: "archive", message: expect.stringContaining(JSON.stringify(path)) });
    },
  );

  it("is refused if it is cut short, or no archive at all", async () => {
    const archive = await archiveOf(under("shop", SHOP));
    expect((await failureOf(openChart(archive.subarray(0, 60)))).message).toMatch(/damaged/);
    expect((await failureOf(openChart(gzipSync(strToU8("a: 1\n".repeat(500)))))).message).toMatch(/damaged/);
    // Cut between two files, what is left would be a whole tar archive.
    const firstFile = gzipSync((await tarOf(under("shop", SHOP))).subarray(0, 1024));
    expect((await failureOf(openChart(Buffer.concat([firstFile, archive.subarray(0, 40)])))).message).toMatch(
      /damaged/,
    );
    expect((await failureOf(openChart(strToU8("a: 1")))).message).toMatch(/not a packaged chart/);
  });

  it("is refused if it unpacks to gigabytes, also inside another", async () => {
    const megabytes = gzipSync(new Uint8Array(4 * 2 ** 20));
    const bomb = Buffer.concat(Array.from({ length: 1000 }, () => megabytes));
    expect((await failureOf(openChart(bomb))).code).toBe("limit");
    expect((await failureOf(openShop({ "charts/a.tgz": bomb }))).code).toBe("limit");
  });

  it("opens after any damage, or is refused", async () => {
    const tar = await tarOf(
      under("shop", {
        ...NEEDS_DB,
        "charts/db.tgz": await archiveOf(under("db", DB)),
        [`${"long/".repeat(60)}name`]: "x",
      }),
    );
    const packed = gzipSync(tar, { mtime: 0 });
    const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 });
    const property = fc.asyncProperty(
      fc.boolean(),
      changes,
      fc.option(fc.nat(), { freq: 2 }),
      async (isInside, bytes, cut) => {
        const whole = (isInside ? tar : packed).slice();
        for (const [at, byte] of bytes) whole[at % whole.length] = byte;
        const result = whole.subarray(0, (cut ?? whole.length) % (whole.length + 1));
        const outcome = await openChart(isInside ? gzipSync(result) : result)
          .then(renderChart)
          .catch((error) => error);
        expect(outcome instanceof ChartError || "text" in outcome, outcome.stack).toBe(true);
      },
    );
    await fc.assert(property, seeded(300));
  });
});

describe("a folder", () => {
  it("may be part of each path", async () => {
    expect([...(await openChart(filesOf(under("shop", SHOP)))).files.keys()]).toEqual([
      "Chart.yaml",
      "templates/a.yaml",
      "values.yaml",
    ]);
  });

  it("has the file and the line of what is wrong", async () => {
    const broken = under("charts/db", { ...DB, "values.yaml": "a: 1\nb: c: d" });
    expect(await failureOf(openShop(broken))).toMatchObject({
      code: "invalid-values",
      file: "charts/db/values.yaml",
      line: 2,
    });
    expect(await failureOf(openShop({ ".helmignore": "a\n**/b" }))).toMatchObject({ file: ".helmignore", line: 2 });
    expect((await failureOf(openChart(filesOf({ "values.yaml": "" })))).message).toMatch(/^Chart.yaml: .*missing/);
    expect((await failureOf(openShop({ "../x": "" }))).message).toMatch(/leaves the chart/);
  });

  it("is refused for too many files, or subcharts too deep", async () => {
    const many = Object.fromEntries(Array.from({ length: LIMITS.chartFiles }, (_, index) => [`f${index}`, ""]));
    expect((await failureOf(openShop(many))).code).toBe("limit");
    const levels = Array.from({ length: LIMITS.subchartDepth + 2 }, (_, depth) => [
      `${"charts/a/".repeat(depth)}Chart.yaml`,
      chartYaml("a"),
    ]);
    expect((await failureOf(openShop(Object.fromEntries(levels)))).code).toBe("limit");
  });
});

describe("withFiles", () => {
  it("adds a missing dependency", async () => {
    const chart = await openShop(NEEDS_DB);
    expect(missingDependencies(chart)).toMatchObject([{ name: "db", version: "1.x" }]);
    expect((await failureOf(renderChart(chart))).code).toBe("missing-dependency");
    const whole = await withFiles(chart, filesOf({ "charts/db-1.0.0.tgz": await archiveOf(under("db", DB)) }));
    expect(chartValues(whole, { set: ["a=2"] })).toEqual({ a: 2, store: { size: 1, global: {} } });
    expect(chartFileAt(whole, "shop/charts/store/templates/b.yaml")).toMatchObject({
      path: "templates/b.yaml",
      pathInTopChart: undefined,
    });
  });

  it("shares the templates that stay, and leaves the first chart as it was", async () => {
    const chart = await openShop({ ...NEEDS_DB, ...under("charts/db", DB) });
    const copy = await withFiles(chart, filesOf({ "charts/db/templates/b.yaml": "b: 2" }));
    expect(copy.templates.get("templates/a.yaml")).toBe(chart.templates.get("templates/a.yaml"));
    expect((await renderChart(copy)).documents[0]).toMatchObject({
      source: "shop/charts/store/templates/b.yaml",
      text: "b: 2",
    });
    expect((await renderChart(chart)).documents[0].text).toBe("b: 1");
    expect(chartFileAt(copy, "shop/charts/store/templates/b.yaml").pathInTopChart).toBe("charts/db/templates/b.yaml");
  });
});
