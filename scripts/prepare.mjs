import { build } from "./lib/build.mjs";
import { unlinkTemporaryClone } from "./lib/global-install.mjs";

// npm runs this before it packs the project, and when it installs the project from git.
build();
unlinkTemporaryClone();
