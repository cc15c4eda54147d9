/** Whether a byte of UTF-8 can stand inside a word (`INNER`), or also end one (`LETTER`). */
const INNER = 1;
const LETTER = 2;
const ROLES = Uint8Array.from({ length: 256 }, (_, code) => {
  const character = String.fromCharCode(code);
  return code > 127 || /[A-Za-z0-9+#]/.test(character) ? LETTER : /[._,]/.test(character) ? INNER : 0;
});
/** A slot holds the two halves of a stretch's hash, and its value. */
const SLOT = 3;
/** The most bytes that one unit of a string takes. */
const MAX_BYTES = 3;

/**
 * Gives a number to each distinct stretch of text between spaces and punctuation. It knows a stretch by a 64-bit hash
 * and never cuts it out of its text, which is what takes most of the time of indexing with a map of strings.
 */
export class WordTable {
  private slots = new Int32Array(SLOT * 256);
  private used = 0;
  private bytes = Buffer.alloc(0);

  /** `learn` gives the number, not 0, of a stretch that is met for the first time. */
  constructor(private readonly learn: (stretch: string) => number) {}

  /** Calls back with the number of each stretch of a text. */
  scan(text: string, visit: (value: number) => void): void {
    if (this.bytes.length < text.length * MAX_BYTES) this.bytes = Buffer.allocUnsafe(text.length * MAX_BYTES * 2);
    const { bytes } = this;
    const length = bytes.write(text);
    for (let at = 0; at < length; at++) {
      const start = at;
      let low = 0x811c9dc5 | 0;
      let high = 0;
      // A full stop or comma at the end is no part of the word.
      let endLow = 0;
      let endHigh = 0;
      let end = start;
      for (; at < length; at++) {
        const code = bytes[at] as number;
        const role = ROLES[code];
        if (role === 0) break;
        low = Math.imul(low ^ code, 0x01000193);
        high = Math.imul((high ^ (high >>> 15)) + code, 0x2c1b3c6d);
        if (role === INNER) continue;
        endLow = low;
        endHigh = high;
        end = at + 1;
      }
      if (end === start) continue;
      visit(
        this.slots[this.slotOf(endLow, endHigh) + 2] ||
          this.insert(endLow, endHigh, this.learn(bytes.toString('utf8', start, end))),
      );
    }
  }

  private slotOf(low: number, high: number): number {
    const { slots } = this;
    const mask = slots.length / SLOT - 1;
    for (let probe = (low ^ (high >>> 12)) & mask; ; probe = (probe + 1) & mask) {
      const slot = probe * SLOT;
      if (slots[slot + 2] === 0 || (slots[slot] === low && slots[slot + 1] === high)) return slot;
    }
  }

  private insert(low: number, high: number, value: number): number {
    if (++this.used * SLOT * 2 > this.slots.length) {
      const old = this.slots;
      this.slots = new Int32Array(old.length * 2);
      for (let slot = 0; slot < old.length; slot += SLOT)
        if (old[slot + 2] !== 0) this.place(old[slot] as number, old[slot + 1] as number, old[slot + 2] as number);
    }
    this.place(low, high, value);
    return value;
  }

  private place(low: number, high: number, value: number): void {
    const slot = this.slotOf(low, high);
    this.slots[slot] = low;
    this.slots[slot + 1] = high;
    this.slots[slot + 2] = value;
  }
}
