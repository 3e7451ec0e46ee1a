// Loaded ahead of the command. INTERRUPT_AT is the number or the name of a call that changes a file. INTERRUPT_WITH is what
// happens there: a signal, an error's code, or the path of a file that someone appends to.
const fs = require("node:fs");

const { INTERRUPT_AT, INTERRUPT_WITH } = process.env;
const { appendFileSync, writeFileSync } = fs;
let calls = 0;

for (const name of ["writeFileSync", "chownSync", "chmodSync", "renameSync", "rmSync"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (![String(++calls), name].includes(INTERRUPT_AT)) return real(...args);
    process.stderr.write("interrupted\n");
    if (/^E[A-Z]+$/.test(INTERRUPT_WITH)) throw Object.assign(new Error(INTERRUPT_WITH), { code: INTERRUPT_WITH });
    if (!INTERRUPT_WITH.startsWith("SIG")) appendFileSync(INTERRUPT_WITH, "# edited\n");
    else {
      if (name === "writeFileSync" && INTERRUPT_WITH === "SIGKILL")
        writeFileSync(args[0], args[1].slice(0, 9), args[2]);
      process.kill(process.pid, INTERRUPT_WITH);
    }
    return real(...args);
  };
}
require("node:module").syncBuiltinESMExports();
