// drop7 in a folder of its own, and its server behind a proxy that can be slow.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as pause } from "node:timers/promises";

const PROGRAM = resolve(process.env.DROP7_BIN ?? "build/bin", "drop7");
export const folder = mkdtempSync(join(tmpdir(), "drop7-browser-"));
const options = { cwd: folder, env: { HOME: folder, PATH: process.env.PATH } };
let endings = [];

/** The errors that no page's script caught. */
export const pageErrors = [];
const REPORTER = `for (const kind of ["error", "unhandledrejection"])
  addEventListener(kind, (it) => fetch("/error?" + (it.message ?? it.reason)));\n`;

export const drop7 = (...words) =>
  execFileSync(
    PROGRAM,
    words.flatMap((each) => each.split(" ")),
    { ...options, encoding: "utf8", stdio: "pipe" },
  );

export function start(line) {
  const child = spawn(PROGRAM, line.split(" "), {
    ...options,
    stdio: ["ignore", "pipe", "ignore"],
  });
  endings.push(() => child.kill("SIGKILL"));
  return child;
}

/** Ends every program and proxy that has been started. */
export function endAll() {
  for (const end of endings) end();
  endings = [];
}

after(() => {
  endAll();
  rmSync(folder, { recursive: true, maxRetries: 5 });
});

let servers = 0;

/**
 * Each server has a leaderboard of its own, and so takes the browser for a new player. Set its
 * `latency` to slow the link, or `holds` to keep back the requests whose address has that text.
 */
export async function serve(line = "", db = `b${++servers}.db`) {
  const server = { latency: 0, holds: "", db };
  let child;
  let target;
  server.start = async () => {
    child = start(`serve --port 0 --db ${db} ${line}`.trim());
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    target = new URL((await lines.next()).value);
    if (line.includes("--runs")) server.runsPath = (await lines.next()).value.split("/").pop();
  };
  server.kill = () => child.kill("SIGKILL") && once(child, "exit");
  await server.start();

  const proxy = createServer(async (asked, reply) => {
    const { url, method, headers } = asked;
    if (url.startsWith("/error?")) return pageErrors.push(decodeURI(url)) && reply.end();
    if (url.startsWith("/api/")) await pause(server.latency);
    while (server.holds && url.includes(server.holds) && proxy.listening) await pause(20);
    const onward = request(target, { path: url, method, headers }, (answer) => {
      delete answer.headers["content-length"];
      reply.writeHead(answer.statusCode, answer.headers);
      if (url === "/app.js") reply.write(REPORTER);
      answer.pipe(reply);
    });
    onward.on("error", () =>
      reply.headersSent ? reply.destroy() : reply.writeHead(502).end("<h1>Bad gateway</h1>"),
    );
    asked.pipe(onward);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  endings.push(() => proxy.close().closeAllConnections());
  server.url = `http://127.0.0.1:${proxy.address().port}/`;
  return server;
}
