/** A 52-bit hash, for names that every process must work out alike. It is no defence against chosen collisions. */
export class Hash {
  private low = 0x243f6a88;
  private high = 0x13198a2e;

  word(word: number): this {
    const low = Math.imul(this.low ^ word, 0x9e3779b1);
    const high = Math.imul(this.high ^ low ^ (low >>> 15), 0x85ebca77);
    this.high = high ^ (high >>> 13);
    this.low = (low ^ (low >>> 16)) + this.high;
    return this;
  }

  words({ buffer, byteOffset, byteLength }: Float32Array | Float64Array | Uint32Array): this {
    const words = new Int32Array(buffer, byteOffset, byteLength / 4);
    for (let i = 0; i < words.length; i++) this.word(words[i]);
    return this.word(words.length);
  }

  text(text: string): this {
    for (let i = 0; i < text.length; i++) this.word(text.charCodeAt(i));
    return this.word(text.length);
  }

  finish(): number {
    this.word(0).word(0);
    return (this.high >>> 12) * 2 ** 32 + (this.low >>> 0);
  }
}
