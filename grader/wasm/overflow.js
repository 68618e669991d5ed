// Detects int32 overflow in NumPy, which wraps silently. Each of NumPy's int32 functions is replaced, in the
// function table, by one that also computes in floating point. `worker/wasm_loops.py` finds the functions.

const isOverflow = value => value >= 2 ** 31 || value < -(2 ** 31);
const computeGcd = (a, b) => (b ? computeGcd(b, a % b) : a);
const OPERATIONS = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  square: a => a * a,
  power: (a, b) => (b < 0 ? 0 : a ** b),
  left_shift: (a, b) => (b < 0 ? 0 : a * 2 ** b),
  lcm: (a, b) => Math.abs(a * b / computeGcd(a, b)),
};
// By dtype: the value at an address.
const READERS = {
  uint32: ({ HEAPU32 }, address) => HEAPU32[address >>> 2],
  int64: ({ HEAP32 }, address) => (HEAP32[address >>> 2] >>> 0) + HEAP32[(address >>> 2) + 1] * 2 ** 32,
  uint64: ({ HEAPU32 }, address) => HEAPU32[address >>> 2] + HEAPU32[(address >>> 2) + 1] * 2 ** 32,
  float32: ({ HEAPF32 }, address) => HEAPF32[address >>> 2],
  float64: ({ HEAPF64 }, address) => HEAPF64[address >>> 3],
};
// From a gufunc's core dimensions and strides: [m, n, p, then the strides a_m, a_n, b_n, b_p].
const MATRIX_LAYOUTS = {
  matmul: ([m, n, p], [am, an, bn, bp]) => [m, n, p, am, an, bn, bp],
  matvec: ([m, n], [am, an, bn]) => [m, n, 1, am, an, bn, 0],
  vecmat: ([n, p], [an, bn, bp]) => [1, n, p, 0, an, bn, bp],
  vecdot: ([n], [an, bn]) => [1, n, 1, 0, an, bn, 0],
};

// `functions` has the kind and the operation by table index. `int32Types` has the scalar types' addresses.
export function detectOverflow(module, functions, int32Types, onOverflow) {
  const readWord = (address, offset) => module.HEAP32[(address >>> 2) + offset];
  const readWords = (address, offset, count) => module.HEAP32.subarray((address >>> 2) + offset).subarray(0, count);

  function checkLoop(name, args, dimensions, strides) {
    const heap = module.HEAP32, operation = OPERATIONS[name], last = operation.length;
    const aStride = readWord(strides, 0), bStride = readWord(strides, last - 1), outStride = readWord(strides, last);
    let a = readWord(args, 0), b = readWord(args, last - 1), out = readWord(args, last), previousOut = 0, result = 0;
    for (let count = readWord(dimensions, 0); count > 0; count--, a += aStride, b += bStride, out += outStride) {
      // In `reduce` and `accumulate`, the first operand is the previous result.
      result = operation(a === previousOut ? result : heap[a >>> 2], heap[b >>> 2]);
      if (isOverflow(result)) return onOverflow();
      previousOut = out;
    }
  }

  function checkDot(a, aStride, b, bStride, count) {
    const heap = module.HEAP32;
    let sum = 0;
    for (; count > 0; count--, a += aStride, b += bStride) sum += heap[a >>> 2] * heap[b >>> 2];
    if (isOverflow(sum)) onOverflow();
  }

  function checkMatrices(name, args, dimensions, strides) {
    const [m, n, p, am, an, bn, bp] = MATRIX_LAYOUTS[name](readWords(dimensions, 1, 3), readWords(strides, 3, 4));
    for (let batch = 0; batch < readWord(dimensions, 0); batch++) {
      const [a, b] = [0, 1].map(operand => readWord(args, operand) + batch * readWord(strides, operand));
      for (let i = 0; i < m; i++) for (let j = 0; j < p; j++) checkDot(a + i * am, an, b + j * bp, bn, n);
    }
  }

  function checkCast(name, args, dimensions, strides) {
    const { HEAP32, HEAPU32, HEAPF32, HEAPF64 } = module, heaps = { HEAP32, HEAPU32, HEAPF32, HEAPF64 };
    const read = READERS[name], stride = readWord(strides, 0);
    for (let count = readWord(dimensions, 0), address = readWord(args, 0); count > 0; count--, address += stride) {
      const value = read(heaps, address);
      // The cast of a NaN or an infinity is undefined for int64 too.
      if (isOverflow(value) && Number.isFinite(value)) return onOverflow();
    }
  }

  function checkScalar(name, result, a, b) {
    const isInt32 = result && int32Types.includes(readWord(result, 1));
    if (isInt32 && isOverflow(OPERATIONS[name](module._PyFloat_AsDouble(a), module._PyFloat_AsDouble(b)))) onOverflow();
    return result;
  }

  // By kind: the WebAssembly signature and the replacement.
  const wrappers = {
    loop: (name, original) => ["viiii", (args, dimensions, strides, data) => {
      checkLoop(name, args, dimensions, strides);
      original(args, dimensions, strides, data);
    }],
    matrix: (name, original) => ["viiii", (args, dimensions, strides, data) => {
      checkMatrices(name, args, dimensions, strides);
      original(args, dimensions, strides, data);
    }],
    dot: (_, original) => ["viiiiiii", (a, aStride, b, bStride, out, count, array) => {
      checkDot(a, aStride, b, bStride, count);
      original(a, aStride, b, bStride, out, count, array);
    }],
    cast: (name, original) => ["iiiiii", (context, args, dimensions, strides, data) => {
      checkCast(name, args, dimensions, strides);
      return original(context, args, dimensions, strides, data);
    }],
    scalar: (name, original) => [
      name === "power" ? "iiii" : "iii", (a, b, modulus) => checkScalar(name, original(a, b, modulus), a, b),
    ],
  };
  const table = module.wasmTable;
  for (const [index, [kind, name]] of Object.entries(functions)) {
    const [signature, wrapper] = wrappers[kind](name, table.get(Number(index)));
    table.set(Number(index), table.get(module.addFunction(wrapper, signature)));
  }
}
