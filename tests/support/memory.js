// Takes wasm memory away from the engine, in a process whose memory is capped.
// Import this before the engine starts, since it learns of the instance by watching.

let wasm;
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (...parts) => {
  const made = await instantiate(...parts);
  wasm = (made.instance ?? made).exports;
  return made;
};

const take = (bytes) => [wasm.__wbindgen_malloc(bytes, 1), bytes, 1];
const give = (block) => wasm.__wbindgen_free(...block);

/** Runs `call` with only about this many bytes free. */
export async function withRoom(bytes, call) {
  const [room, ballast] = [take(bytes), []];
  for (let size = 1 << 26; size >= 1 << 10; ) {
    try {
      ballast.push(take(size));
    } catch {
      size >>= 2;
    }
  }
  give(room);
  try {
    return await call();
  } finally {
    ballast.forEach(give);
  }
}

/**
 * Makes a call in less and less room. It must give what it gives with all the room, until it is
 * refused as out of memory. Returns how often each happened.
 */
export async function sweep(call, { from = 48 << 20, factor = 0.8 } = {}) {
  const outcome = () =>
    call().then(
      (answer) => ({ answer: JSON.stringify(answer) }),
      (error) => ({ error }),
    );
  const whole = await outcome();
  if (whole.error) throw whole.error;
  const counts = { answered: 0, refused: 0 };
  for (let room = from; room > 100_000; room = Math.floor(room * factor)) {
    const { answer, error } = await withRoom(room, outcome);
    if (error && error.code !== "out-of-memory") {
      throw new Error(`with ${room} bytes free: ${error.cause?.stack ?? error.stack}`);
    }
    if (!error && answer !== whole.answer) throw new Error(`another answer in ${room} bytes`);
    counts[error ? "refused" : "answered"]++;
  }
  return counts;
}
