// Pieces of the pinned build that are replaced as it loads. None changes what is compiled, or how it runs.
// Its printing throws everything away, diagnostics and test names too. Its allocator, wee_alloc, takes over half of
// the time, and fragments past 2 GB within a few tests. And its runner loads the whole program for each contract call.

// WebAssembly's instructions. A number is signed LEB128, which also spells any positive index.
const leb = (n) => (n < 64 ? [n] : [(n & 127) | 128, ...leb(n >> 7)]);
const int = (n) => [0x41, leb(n)];
const [get, set, call] = [0x20, 0x21, 0x10].map((code) => (index) => [code, leb(index)]);
const binary = (code) => (a, b) => [a, b, code];
const [add, sub, mul, shl, shr, atLeast, differ64] = [0x6a, 0x6b, 0x6c, 0x74, 0x76, 0x4f, 0x52].map(binary);
const load = (address) => [address, 0x28, 2, 0];
const store = (address, value) => [address, value, 0x36, 2, 0];
const load64 = (address, offset) => [address, 0x29, 3, offset];
const store64 = (address, offset, value) => [address, value, 0x37, 3, offset];
const copy = (to, from, length) => [to, from, length, 0xfc, 10, 0, 0];
const when = (condition, ...body) => [condition, 0x04, 0x40, body, END];
const [NOP, END, RETURN, DROP, SELECT, CLZ, I32] = [0x01, 0x0b, 0x0f, 0x1a, 0x1b, 0x67, 0x7f];
const [STACK, SET_STACK, PAGES, GROW] = [[0x23, 0], [0x24, 0], [0x3f, 0], [0x40, 0]];

// print(arguments): formats them into a String on the stack, and gives its bytes to console.log.
const [LOG, FORMAT] = [0, 2680];
const PRINT = [
  0, // no locals
  [sub(STACK, int(16)), SET_STACK],
  [STACK, get(0), call(FORMAT)],
  [load(add(STACK, int(4))), load(add(STACK, int(8))), call(LOG)],
  [add(STACK, int(16)), SET_STACK],
];

// Blocks are powers of two, with a free list for each size. The word before a block points to the head of its list.
// The heads and the count of bytes used lie where wee_alloc kept its own. The initial memory is followed by the table
// of felts below, and then by the heap.
const TABLE = 38 << 16;
const [HEADS, USED, HEAP] = [2462832, 2463856, TABLE + (64 << 16)].map(int);
const [SIZE, HEAD, BLOCK] = [1, 0, 2];
// alloc(alignment, size). Every block is aligned to 8, and WebAssembly itself needs no alignment.
const ALLOC = [
  [1, 1, I32],
  [sub(int(32), [add(get(SIZE), int(7)), CLZ]), set(SIZE)],
  [add(HEADS, shl(get(SIZE), int(2))), set(HEAD)],
  [load(get(HEAD)), set(BLOCK)],
  when(get(BLOCK), store(get(HEAD), load(get(BLOCK))), get(BLOCK), RETURN),
  [shl(int(1), get(SIZE)), set(SIZE)],
  [add(add(HEAP, int(8)), load(USED)), set(BLOCK)],
  store(USED, add(load(USED), get(SIZE))),
  when(atLeast(shr(add(get(BLOCK), get(SIZE)), int(16)), PAGES), add(shr(get(SIZE), int(16)), int(2048)), GROW, DROP),
  store(sub(get(BLOCK), int(4)), get(HEAD)),
  get(BLOCK),
];
// free(block, ...)
const head = load(sub(get(0), int(4)));
const FREE = [0, when(atLeast(get(0), HEAP), store(get(0), load(head)), store(head, get(0)))];

// Felt::from_bytes_le_slice(felt, bytes, length), which reads each word of the program, at three multiplications a word.
// Most words have 8 bytes, and are kept in a table, by the hash of those: the felt, then the bytes. Zeros stand for 0.
const [FROM_SLICE, FROM_32_BYTES, MULTIPLY, ADD_TO, TWO_TO_256] = [1338, 5171, 1295, 3051, int(1310712)];
const [FELT, BYTES, LENGTH, ENTRY] = [0, 1, 2, 3].map(get);
const PRODUCT = add(STACK, int(32));
const HASH = mul(add(mul(load(STACK), int(0x2545f491)), load(add(STACK, int(4)))), int(0x61c88647));
const READ_FELT = [
  [1, 1, I32],
  [sub(STACK, int(64)), SET_STACK],
  [0, 8, 16, 24].map((offset) => store64(STACK, offset, [0x42, 0])),
  copy(STACK, BYTES, [int(32), LENGTH, atLeast(LENGTH, int(32)), SELECT]),
  when(
    atLeast(int(8), LENGTH),
    [add(int(TABLE), shl(shr(HASH, int(16)), int(6))), set(3)],
    when(differ64(load64(ENTRY, 32), load64(STACK, 0)), ENTRY, STACK, call(FROM_32_BYTES)),
    store64(ENTRY, 32, load64(STACK, 0)),
    [0, 8, 16, 24].map((offset) => store64(FELT, offset, load64(ENTRY, offset))),
  ),
  when(atLeast(LENGTH, int(9)), FELT, STACK, call(FROM_32_BYTES)),
  when(
    atLeast(LENGTH, int(33)),
    [STACK, add(BYTES, int(32)), sub(LENGTH, int(32)), call(FROM_SLICE)],
    [PRODUCT, STACK, TWO_TO_256, call(MULTIPLY)],
    [FELT, PRODUCT, call(ADD_TO)],
  ),
  [add(STACK, int(64)), SET_STACK],
];

// The offset and length of what is replaced, and its replacement.
// A function's body is given without its last `end`.
const PRINTING = [
  [8235388, 484, PRINT], // _print
  [8326210, 467, PRINT], // _eprint
];
const SPEED_AND_MEMORY = [
  [8388107, 180, ALLOC],
  [6375144, 401, FREE],
  [5436894, 636, READ_FELT],
  [10872584, 311, [0, copy(get(0), get(1), get(2)), get(0)]], // memcpy
  // The runner assembles a clone of the program. This is the length of the clone's debug information, which nothing reads.
  [4110663, 5, [int(0)]],
];

const PATCHES = [...PRINTING, ...SPEED_AND_MEMORY];

export function patched(module) {
  for (const [start, length, code] of PATCHES) module.fill(NOP, start, start + length).set(code.flat(Infinity), start);
  return module;
}
