// MDS of DruidJS, found from the working directory or on NODE_PATH.
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

const require = createRequire(join(process.cwd(), "adapter.js"));
const PACKAGE = "@saehrimnir/druidjs";
// Its power iteration stops when the squared change of the axes is below the documented `tol` of 1e-8.
const TOLERANCE = 1e-4;

function hello() {
  const { version } = JSON.parse(readFileSync(join(dirname(require.resolve(PACKAGE)), "..", "package.json")));
  const classical = `var { MDS } = require("${PACKAGE}");
var result = { Y: new MDS(D, { d: k, metric: "precomputed" }).transform() };`;
  return {
    protocol: 1, name: "druid", version, operations: ["classical"], language: "javascript", files: true,
    conventions: { tolerance: TOLERANCE },
    libraries: { node: process.versions.node, druidjs: version }, reproducers: { classical },
  };
}

function readRows(path, rows, columns) {
  const [file, row] = [openSync(path), new Float64Array(columns)];
  const table = Array.from({ length: rows }, () => {
    readSync(file, row);
    return Array.from(row);
  });
  closeSync(file);
  return table;
}

function unpack({ shape: [rows, columns], data, file }) {
  if (file) return readRows(file, rows, columns);
  const flat = new Float64Array(Uint8Array.from(Buffer.from(data, "base64")).buffer);
  return Array.from({ length: rows }, (_, i) => Array.from(flat.subarray(i * columns, (i + 1) * columns)));
}

function pack(rows) {
  const flat = Float64Array.from(rows.flatMap((row) => Array.from(row)));
  return { shape: [rows.length, rows[0]?.length ?? 0], dtype: "float64", data: Buffer.from(flat.buffer).toString("base64") };
}

function answer({ op, args }) {
  if (op === "hello") return hello();
  if (op === "echo") return { result: { X: pack(unpack(args.X)) } };
  const { MDS } = require(PACKAGE);
  const D = unpack(args.D);
  const began = performance.now();
  const Y = new MDS(D, { d: args.k, metric: "precomputed" }).transform();
  const seconds = (performance.now() - began) / 1000;
  return { result: { Y: pack(Y) }, seconds };
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  let reply;
  try {
    reply = answer(request);
  } catch (error) {
    // The library refuses with a plain Error. A TypeError and the like come from the engine.
    const refused = error.constructor === Error && request.op !== "hello";
    reply = { [refused ? "refused" : "crashed"]: String(error).split("\n")[0] };
  }
  console.log(JSON.stringify({ id: request.id, ...reply }));
}
