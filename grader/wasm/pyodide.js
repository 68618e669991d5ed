// Starts Pyodide with nothing of Deno's in its reach. Deno's permissions are the wall behind that.

import { pathToFileURL } from "node:url";

export const deno = globalThis.Deno;
export const [folder] = deno.args;

// The language itself, and the few things of the web that Pyodide needs.
const KEPT = new Set(`
  globalThis Object Function Array Number Boolean String Symbol BigInt Date Promise RegExp JSON Math Reflect
  Proxy Map Set WeakMap WeakSet WeakRef FinalizationRegistry Iterator Intl Atomics WebAssembly ArrayBuffer
  SharedArrayBuffer DataView parseInt parseFloat isNaN isFinite decodeURIComponent encodeURIComponent
  TextDecoder TextEncoder URL AbortController AbortSignal atob btoa console crypto performance queueMicrotask
  setTimeout clearTimeout
`.split(/\s+/));

// `onCreated` gets Emscripten's module before Python starts, or before a snapshot fills its memory.
export async function start(options, onCreated) {
  const [loader, emscripten] = ["pyodide.mjs", "pyodide.asm.mjs"].map(name => pathToFileURL(`${folder}/${name}`).href);
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (!KEPT.has(name) && !/(Error|Array)$/.test(name)) Reflect.deleteProperty(globalThis, name);
  }
  // With these, Pyodide takes this for a bare JavaScript shell, and Emscripten for a page: neither has processes.
  const readbuffer = path => deno.readFileSync(folder + path).buffer;
  Object.assign(globalThis, { window: {}, read() {}, load() {}, readbuffer });
  const { loadPyodide } = await import(loader), { default: create } = await import(emscripten);
  const pyodide = await loadPyodide({
    indexURL: "/",
    lockFileContents: deno.readTextFileSync(`${folder}/pyodide-lock.json`),
    jsglobals: {},
    async createPyodideModule(settings) {
      const module = await create(settings);
      onCreated(module);
      return module;
    },
    ...options,
  });
  delete globalThis.readbuffer;
  return pyodide;
}

// Where each function and variable of the compiled modules lies. A restored worker must agree on all of it.
export function layout(module) {
  let digest = module.wasmTable.length;
  for (const name in module.GOT) digest = (Math.imul(digest, 31) + module.GOT[name].value) | 0;
  return digest;
}
