import { fileURLToPath } from "node:url";
import { version } from "../../package.json";

export const VERSION: string = version;

// This file and its bundle, in dist/cli, both lie two folders below the package's root.
export const PAGE_FOLDER = fileURLToPath(new URL("../../dist/web", import.meta.url));

/** The argument with which the command starts copies of itself, to work on many releases at once. */
export const WORKER_ARGUMENT = "--serve-jobs";
