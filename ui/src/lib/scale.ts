/** Returns a linear map from the range of `values` to `outputMin`..`outputMax`. */
export function createLinearScale(values: number[], outputMin: number, outputMax: number) {
  const inputMin = values.reduce((a, b) => Math.min(a, b), Infinity);
  const inputMax = values.reduce((a, b) => Math.max(a, b), -Infinity);
  return (value: number) =>
    outputMin +
    (outputMax - outputMin) * (inputMax > inputMin ? (value - inputMin) / (inputMax - inputMin) : 0.5);
}
