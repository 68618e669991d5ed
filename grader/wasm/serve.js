// Restores a worker from its snapshot, gives up the last permission, and serves. Arguments: the folder, and settings.

import { detectOverflow } from "./overflow.js";
import { deno, folder, layout, start } from "./pyodide.js";

const settings = JSON.parse(deno.readTextFileSync(deno.args[1]));
const SIGUSR1 = 10, SIGPROF = 27;
const LOOK_EVERY = 10; // Milliseconds.

function restore(module) {
  const index = JSON.parse(deno.readTextFileSync(`${folder}/index.json`)), data = deno.readFileSync(`${folder}/files`);
  let end = 0;
  for (const [path, size] of index.files) {
    module.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    module.FS.createDataFile(path, null, data.subarray(end, end += size), true, true, true);
  }
  const growTable = length => module.wasmTable.grow(Math.max(length - module.wasmTable.length, 0));
  module.growMemory(index.memory);
  for (const { name, handle, address, table } of index.libraries) {
    growTable(table);
    module.libraryAddress = address;
    module.loadDynamicLibrary(name, { global: false }, {});
    module.LDSO.loadedLibsByHandle[handle] = module.LDSO.loadedLibsByName[name];
  }
  delete module.libraryAddress;
  growTable(index.table);
  // NumPy would not crash if anything had moved: it would compute wrongly.
  if (layout(module) !== index.layout) throw new Error(`The snapshot in ${folder} does not fit. Delete it.`);
}

function writeAll(stream, data) {
  for (let done = 0; done < data.length;) done += stream.writeSync(data.subarray(done));
  return data.length;
}

function sendEvent(event) {
  const body = new TextEncoder().encode(JSON.stringify({ event }));
  writeAll(deno.stdout, new Uint8Array([body.length, 0, 0, 0, ...body]));
}

function cpuSeconds() {
  const { user, system } = deno.cpuUsage();
  return (user + system) / 1e6;
}

// WebAssembly has no signals, but Python asks for one every few steps. The judge keeps the limits from outside.
const parent = deno.ppid, alarm = { at: Infinity, interval: 0 };
let lookAt = 0, stackAt = Infinity;
const signals = {
  get 0() {
    if (performance.now() < lookAt) return 0;
    lookAt = performance.now() + LOOK_EVERY;
    if (deno.ppid !== parent) deno.exit(1);
    const now = cpuSeconds();
    if (now > alarm.at) {
      alarm.at = alarm.interval ? now + alarm.interval : Infinity;
      return SIGPROF;
    }
    if (now < stackAt) return 0;
    stackAt = now + settings.stack_seconds;
    return SIGUSR1;
  },
  set 0(_) {},
};
const host = {
  cpuSeconds,
  sleep: seconds => { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000 * seconds); },
  setTimer(seconds, interval) { Object.assign(alarm, { at: seconds ? cpuSeconds() + seconds : Infinity, interval }); },
  hasOverflowed: false, // In this request.
  beginRequest() {
    stackAt = cpuSeconds() + settings.stack_seconds;
    host.hasOverflowed = false;
  },
  detectOverflow(addresses) {
    detectOverflow(pyodide._module, ...JSON.parse(addresses), () => {
      if (!host.hasOverflowed) sendEvent("overflow"); // At once, as the call may never return.
      host.hasOverflowed = true;
    });
  },
};

const pyodide = await start({ _loadSnapshot: deno.readFileSync(`${folder}/memory`) }, restore);
deno.permissions.revokeSync({ name: "read" });
pyodide.setStdin({ read: buffer => deno.stdin.readSync(buffer) ?? 0, isatty: false });
pyodide.setStdout({ write: data => writeAll(deno.stdout, data), isatty: false });
pyodide.setStderr({ write: data => writeAll(deno.stderr, data), isatty: false });
pyodide.setInterruptBuffer(signals);
console.log = console.warn = console.error = () => {}; // Standard output is the channel.
try {
  pyodide.pyimport("treegrade.worker.wasm").main(settings.installed.join(" "), host);
} catch (error) {
  if (Number.isInteger(error?.status)) deno.exit(error.status);
  // The interpreter itself gave up, as when JavaScript's stack is full.
  sendEvent("crash");
  writeAll(deno.stderr, new TextEncoder().encode(`${error}\n`));
}
deno.exit(1);
