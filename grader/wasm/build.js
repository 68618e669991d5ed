// Starts a worker as far as its first request, and saves it. Arguments: the folder, a zip of files, settings.

import { deno, folder, layout, start } from "./pyodide.js";

const [, archive, settings] = deno.args;
const env = { PYTHONHASHSEED: "0", PYTHONUTF8: "1", PYTHONDONTWRITEBYTECODE: "1", HOME: "/scratch", TMPDIR: "/scratch" };
const pyodide = await start({ _makeSnapshot: true, env }, module => {
  module.freeTableIndexes.push = () => 0; // With no slot reused, the order of loading decides the whole table.
});
const { FS, _module: module } = pyodide;

FS.writeFile("/files.zip", deno.readFileSync(archive));
pyodide.runPython(`
import importlib, json, runpy, zipfile
with zipfile.ZipFile("/files.zip") as files:
    files.extractall("/")
del files
importlib.invalidate_caches()
runpy.run_path("/treegrade/worker/boot.py")["prepare"](json.loads(${JSON.stringify(settings)})).warm_up()
`);

// Emscripten's `struct dso` has the addresses of a library's data and of its table at these offsets.
const libraries = Object.entries(module.LDSO.loadedLibsByHandle).filter(([handle]) => Number(handle)).map(
  ([handle, { name }]) => ({ name, handle, address: module.HEAPU32[handle / 4 + 3], table: module.HEAPU32[handle / 4 + 5] }),
);
const order = Object.keys(module.LDSO.loadedLibsByName);
libraries.sort((one, other) => order.indexOf(one.name) - order.indexOf(other.name));

function* walk(path) {
  for (const name of FS.readdir(path).filter(each => !each.startsWith("."))) {
    if (FS.isDir(FS.stat(`${path}/${name}`).mode)) yield* walk(`${path}/${name}`);
    else yield `${path}/${name}`;
  }
}

const files = [], contents = deno.createSync(`${folder}/files`);
for (const path of walk(pyodide._api.sitepackages)) {
  const data = FS.readFile(path);
  for (let done = 0; done < data.length;) done += contents.writeSync(data.subarray(done));
  files.push([path, data.length]);
}
deno.writeFileSync(`${folder}/memory`, pyodide.makeMemorySnapshot());
const index = { files, libraries, memory: module.HEAP8.length, table: module.wasmTable.length, layout: layout(module) };
deno.writeTextFileSync(`${folder}/index.json`, JSON.stringify(index));
deno.exit(0);
