// An mdscheck adapter. Run it with: mdscheck run 'cmd:node adapter.mjs'
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

// Classical MDS of D, an array of rows, which may be invalid: empty, not square, NaN.
// Return { Y } with the map as n rows of k numbers, and optionally eigenvalues.
// A plain Error is a refusal. A TypeError and the like are crashes.
function classical({ D, k }) {
  throw new Error("not implemented"); // PLACEHOLDER: return { Y: myLibrary.mds(D, k) };
}

// To serve another operation, add a function that takes its arguments by name. Since new is a reserved
// word, placing is written: function place({ D, k, new: added }) { return { Y, Z }; }
const operations = { classical };

const hello = {
  protocol: 1,
  name: "my-library",
  version: "0.0.0",
  language: "javascript",
  files: true,
  operations: Object.keys(operations),
};

// ---- The protocol. Nothing below needs to change. ----

// Arrays travel as base64 of little-endian doubles, row by row, because JSON has no NaN or infinity.
// A large one comes as the same bytes in a file.
function unpack(value) {
  if (!value?.shape) return value;
  const bytes = new Uint8Array(value.file ? readFileSync(value.file) : Buffer.from(value.data, "base64"));
  const flat = value.dtype === "bool" ? bytes : new Float64Array(bytes.buffer);
  if (value.shape.length < 2) return Array.from(flat);
  const [rows, columns] = value.shape;
  return Array.from({ length: rows }, (_, i) => Array.from(flat.subarray(i * columns, (i + 1) * columns)));
}

function pack(value) {
  const isList = value.length !== undefined;
  const isTable = isList && typeof value[0] !== "number";
  const shape = isTable ? [value.length, value[0]?.length ?? 0] : isList ? [value.length] : [];
  const flat = isTable ? Array.from(value).flatMap((row) => Array.from(row)) : isList ? value : [value];
  return { shape, dtype: "float64", data: Buffer.from(Float64Array.from(flat).buffer).toString("base64") };
}

const mapped = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, value == null ? null : change(value)]));

async function answer({ op, args }) {
  if (op === "hello") return hello;
  try {
    const given = mapped(args, unpack);
    const began = performance.now();
    const result = op === "echo" ? given : await operations[op](given);
    const seconds = (performance.now() - began) / 1000;
    return { result: mapped(Array.isArray(result) ? { Y: result } : result, pack), seconds };
  } catch (error) {
    return error?.constructor === Error ? { refused: error.message } : { crashed: String(error) };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, ...(await answer(request)) }));
}
