/** @param {number} length */
export const range = (length) => Array.from({ length }, (_, index) => index);

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/**
 * The largest finite magnitude.
 * @param {Iterable<number>} values
 */
export function largest(values) {
  let most = 0;
  for (const value of values) if (Math.abs(value) > most && Number.isFinite(value)) most = Math.abs(value);
  return most;
}

/**
 * Of the indices below `length`, the `count` whose values have the largest magnitudes, in their own order.
 * @param {number} length
 * @param {number} count
 * @param {(index: number) => number} valueAt
 * @returns {number[]}
 */
export function strongest(length, count, valueAt) {
  if (length <= count) return range(length);
  // A picture's layer has tens of thousands, and for those, plain loops are several times as quick.
  const [sizes, candidates, chosen] = [new Float64Array(length), Array.of(), Array.of()];
  for (let index = 0; index < length; index++) sizes[index] = Math.abs(valueAt(index)) || 0;
  // What is too small for the first eighth's choice need not be sorted.
  const floor = sizes.slice(0, Math.max(count, length >> 3)).sort().at(-count) ?? 0;
  for (const size of sizes) if (size >= floor) candidates.push(size);
  const greatest = Float64Array.from(candidates).sort().subarray(candidates.length - count);
  let ties = greatest.lastIndexOf(greatest[0]) + 1;
  for (let index = 0; index < length; index++) {
    if (sizes[index] > greatest[0] || (sizes[index] === greatest[0] && ties-- > 0)) chosen.push(index);
  }
  return chosen;
}
