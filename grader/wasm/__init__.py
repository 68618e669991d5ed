"""The second sandbox: the same worker in WebAssembly, on Pyodide under Deno. It holds on any system."""
