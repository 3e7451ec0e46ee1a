import { type Chart, chartFileAt } from "../../helm/chart/chart.ts";
import type { TemplatePosition } from "../../helm/chart/error.ts";
import type { ChartRender, LineOrigin } from "../../helm/render/types.ts";
import type { Input, Manifest } from "../../manifest/model.ts";
import { lineOf } from "../../manifest/position.ts";
import type { Path } from "../../value/path.ts";
import { isMapping, valueAt } from "../../value/value.ts";
import { lineAt, type TemplateOffset, type TextLine } from "./template-layout.ts";

/** A traced render, which tells the template line behind each key of each object. */
export class TracedObjects {
  private readonly lines: string[] = [];
  private readonly origins: (LineOrigin | undefined)[] = [];

  /** `input` is the render's `templatedText`, read. */
  constructor(
    readonly chart: Chart,
    { documents }: ChartRender,
    private readonly input: Input,
  ) {
    for (const { text, origins } of documents.filter(({ role }) => role !== "crd")) {
      for (const [index, line] of ["", "", ...text.split("\n")].entries()) {
        this.lines.push(line);
        this.origins.push(origins?.[index - 2]);
      }
    }
  }

  /** The object as this render has it. */
  current({ index }: Manifest): Manifest {
    return this.input.objects[index] as Manifest;
  }

  originOf(object: Manifest, path: Path): LineOrigin | undefined {
    return this.origins[lineOf(this.current(object), path) - 1];
  }

  locationOf({ file, offset }: TemplatePosition): TemplateOffset | undefined {
    const found = chartFileAt(this.chart, file);
    const template = found?.owner.templates.get(found.path);
    return template && { path: found?.pathInTopChart, file: template, offset };
  }

  /** The calls that led to the line of a key, from the innermost. */
  callsTo(object: Manifest, path: Path): TemplateOffset[] {
    return this.originOf(object, path)?.includeChain.flatMap((position) => this.locationOf(position) ?? []) ?? [];
  }

  /** The template line that spells the last key of a path, if one does. */
  keyLine(object: Manifest, path: Path): (TemplateOffset & { readonly line: TextLine }) | undefined {
    const origin = this.originOf(object, path);
    const location = origin?.writer === "text" ? this.locationOf(origin) : undefined;
    const line = location && lineAt(location.file.source, location.offset);
    return location && line && line.key === path.at(-1) ? { ...location, line } : undefined;
  }

  /** How far the entries of a mapping are indented. */
  stepUnder(object: Manifest, path: Path): number | undefined {
    const value = valueAt(this.current(object).value, path);
    const [first] = isMapping(value) ? Object.keys(value) : [];
    const columnOf = (at: Path) => this.lines[lineOf(this.current(object), at) - 1]?.search(/[^ -]/) ?? 0;
    return first === undefined ? undefined : columnOf([...path, first]) - columnOf(path) || undefined;
  }
}
