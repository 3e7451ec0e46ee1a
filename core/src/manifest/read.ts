import type { Observation } from "../findings/finding.ts";
import { LIMITS, megabytes } from "../limits.ts";
import { textAt } from "../value/value.ts";
import { locate } from "../yaml/document.ts";
import { countBreaks, nextToken } from "../yaml/lines.ts";
import { describeObject } from "./describe.ts";
import type { Input, InputFile, Manifest, Section, SourceFile } from "./model.ts";
import { dropNoise } from "./noise.ts";
import { findObjects, POST_RENDER_FILENAME } from "./objects.ts";
import { observeOddities } from "./oddities.ts";
import { lineAt, lineOf } from "./position.ts";
import { type Reading, readSection, TOO_MANY_VALUES } from "./read-section.ts";
import { splitDocuments } from "./split.ts";

/** The documents of the last reading, by their text. After an edit, only the edited document is read again. */
export interface DocumentCache {
  readings: Map<string, Reading>;
}

const KIND_LINE = /(?:^[ \t\u00a0-]*|[{,] ?)["']?kind["']? ?:/m;

/** Helm prints an empty document for each template that is switched off, so there may be more documents than objects. */
const MOST_DOCUMENTS = LIMITS.objects * 4;

/** Reads files into objects. It never throws: what cannot be read becomes an observation, and the rest is still read. */
export function readManifests(files: readonly SourceFile[], cache?: DocumentCache): Input {
  const reader = new InputReader(cache?.readings);
  const passed = reader.read(files);
  if (cache) cache.readings = reader.readings;
  return passed ? { files: [], objects: [], observations: [passed], release: {} } : reader.input;
}

class InputReader {
  readonly readings = new Map<string, Reading>();
  readonly input = {
    files: [] as InputFile[],
    objects: [] as Manifest[],
    observations: [] as Observation[],
    release: {} as Input["release"],
  };
  private documents = 0;
  private nodes = 0;

  constructor(private readonly earlier: ReadonlyMap<string, Reading> | undefined) {}

  /** Returns the limit that the input as a whole has passed, if any. */
  read(files: readonly SourceFile[]): Observation | undefined {
    const { remedy } = TOO_MANY_VALUES;
    if (files.reduce((size, file) => size + file.text.length, 0) > LIMITS.inputBytes) {
      return {
        check: "limit",
        message: `The input is larger than the limit of ${megabytes(LIMITS.inputBytes)}.`,
        remedy,
      };
    }
    if (files.some((file) => file.text.length > LIMITS.nodes && countBreaks(file.text) > LIMITS.nodes))
      return TOO_MANY_VALUES;
    for (const file of files) this.readFile(file);
    if (this.nodes > LIMITS.nodes) return TOO_MANY_VALUES;
    if (this.isFull) {
      const message = `The input holds more than the limit of ${LIMITS.objects.toLocaleString("en")} objects.`;
      return { check: "limit", message, remedy };
    }
    for (const observation of observeTwins(this.input.objects)) this.input.observations.push(observation);
    return undefined;
  }

  private get isFull(): boolean {
    return this.input.objects.length > LIMITS.objects || this.documents > MOST_DOCUMENTS || this.nodes > LIMITS.nodes;
  }

  private readFile({ name: file, text }: SourceFile): void {
    const cleaned = dropNoise(text, KIND_LINE);
    this.input.release = { ...cleaned.release, ...this.input.release };
    for (const { line, what } of cleaned.dropped) this.ignored(`Left out of the result: ${what}.`, file, line);

    const sections: Section[] = [];
    let linesBefore = 0;
    let source: string | null = null;
    for (const written of splitDocuments(cleaned.text)) {
      if (this.isFull) return;
      const reading = this.readings.get(written) ?? this.earlier?.get(written) ?? readSection(written);
      const { document, fault } = reading;
      const section = { text: reading.text, line: cleaned.lines?.[linesBefore] ?? linesBefore + 1, document };
      this.readings.set(written, reading);
      this.documents++;
      this.nodes += document?.layout.size ?? 0;
      sections.push(section);
      linesBefore += countBreaks(written);
      source = sourceOf(written) ?? source;

      if (reading.text !== written)
        this.ignored("No-break or zero-width spaces in the layout were mended.", file, section.line);
      if (fault) {
        const { line, ...description } = fault;
        this.input.observations.push({ ...description, location: { file, line: section.line + line - 1 } });
      }
      this.collectObjects(section, file, source);
    }
    this.input.files.push({ name: file, sections });
  }

  private collectObjects(section: Section, file: string, source: string | null): void {
    const { document } = section;
    if (!document) return;
    const { objects, observations } = this.input;
    const contents = findObjects(document.value);
    const first = objects.length;
    for (const identity of contents.objects) {
      const template = textAt(identity.value, ["metadata", "annotations", POST_RENDER_FILENAME]);
      objects.push({ index: objects.length, file, source: template ?? source, section, ...identity });
    }
    for (const path of contents.strangers.slice(0, 100)) {
      observations.push({
        check: "not-a-manifest",
        message: `This ${path.length === 0 ? "document" : "item"} has no \`kind\`, so it passes through unchanged.`,
        remedy: "Remove it if it is not meant for the cluster, which would refuse it.",
        location: { file, line: lineAt(section, locate(document, path).offset) },
      });
    }
    if (document.oddities.length > 0) observations.push(...observeOddities(document, objects.slice(first)));
  }

  private ignored(message: string, file: string, line: number): void {
    this.input.observations.push({
      check: "ignored-text",
      message,
      remedy: "Nothing to do.",
      location: { file, line },
    });
  }
}

/** Helm's comment among those that open the document. */
function sourceOf(text: string): string | undefined {
  const opening = text.slice(0, nextToken(text, text.startsWith("---") ? 3 : 0));
  return /^# Source: (.*\S)/m.exec(opening)?.[1];
}

function* observeTwins(objects: readonly Manifest[]): Generator<Observation> {
  const seen = new Map<string, Manifest>();
  for (const object of objects) {
    if (object.name === null) continue;
    const id = `${object.group}\n${object.kind}\n${object.namespace}\n${object.name}`;
    const twin = seen.get(id);
    if (!twin) {
      seen.set(id, object);
      continue;
    }
    yield {
      check: "duplicate-object",
      object,
      related: [twin],
      message: `${describeObject(object)} also stands at ${twin.file}:${lineOf(twin)}. Both are kept, and rules apply to each.`,
      remedy:
        "Nothing to do if one of them is a hook. Otherwise the later one replaces the earlier one in the cluster.",
    };
  }
}
