// Reads the frames that app/session/wire.py writes.

/**
 * @param {ArrayBuffer} frame
 * @returns {[string, unknown][]} Its parts, each with its name.
 */
export function decode(frame) {
  const parts = [];
  for (let start = 0; start < frame.byteLength;) {
    const [textLength, arraysLength] = new Uint32Array(frame, start, 2);
    const arrays = start + 8 + textLength;
    const text = new TextDecoder().decode(new Uint8Array(frame, start + 8, textLength));
    parts.push(JSON.parse(text, (_, value) => {
      if (value?.$floats) return new Float64Array(frame, arrays + value.$floats[0], value.$floats[1]);
      if (value?.$sparse) return withZeros(frame, arrays + value.$sparse[0], value.$sparse[1]);
      if (value?.$bytes) return new Uint8Array(frame, arrays + value.$bytes[0], value.$bytes[1]);
      return value;
    }));
    start = arrays + arraysLength;
  }
  return parts;
}

/** @type {(frame: ArrayBuffer, start: number, length: number) => Float64Array} */
function withZeros(frame, start, length) {
  const [bits, others] = [
    new Uint8Array(frame, start),
    new Float64Array(frame, start + 8 * Math.ceil(length / 64)),
  ];
  const array = new Float64Array(length);
  for (let index = 0, next = 0; index < length; index++) {
    if (bits[index >> 3] & (128 >> (index & 7))) array[index] = others[next++];
  }
  return array;
}
