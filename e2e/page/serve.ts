// Serves a built page with the command's own server, but below a path, as a hosted page often is.
import { listen } from "../../core/cli/ui/listen.ts";
import { createPageServer } from "../../core/cli/ui/server.ts";

const [folder, address] = process.argv.slice(2);
const { port, pathname } = new URL(address);

const server = createPageServer(folder).prependListener("request", (request) => {
  request.url = request.url.startsWith(pathname) ? request.url.slice(pathname.length - 1) : "/outside-the-page";
});
await listen(server, Number(port));
