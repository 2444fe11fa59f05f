// Runs the module whose path it is given, and prints what `src/main.rs` prints natively.
import { readFileSync } from "node:fs";

const complain = (text, length) =>
  console.error(new TextDecoder().decode(new Uint8Array(pond.memory.buffer, text, length)));
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host: { complain } });
const pond = instance.exports;

pond.start();
for (const seed of [1, 2, 3]) {
  // A `u64` arrives as a signed BigInt.
  const checksum = BigInt.asUintN(64, pond.simulate(seed));
  console.log(`seed ${seed}: ${checksum.toString(16).padStart(16, "0")}`);
}
