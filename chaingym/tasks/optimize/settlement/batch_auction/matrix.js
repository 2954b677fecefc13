// Square matrices, each a list of rows.

/** Return the matrix with this diagonal. */
const diagonal = (entries) => entries.map((entry, i) => Float64Array.from(entries, (_, j) => (i === j ? entry : 0)));

/** Return the dot product of two vectors. */
function dot(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** Add a multiple of one vector to another. */
function addTo(vector, factor, other) {
  for (let i = 0; i < vector.length; i++) vector[i] += factor * other[i];
}

/** Add a multiple of a vector's outer product with itself to a matrix. */
function addOuter(matrix, factor, vector) {
  vector.forEach((entry, i) => entry !== 0 && addTo(matrix[i], factor * entry, vector));
}

/** Return the inverse of a positive definite matrix, by Gauss-Jordan elimination. */
function inverse(matrix) {
  const rows = matrix.map((row) => row.slice());
  rows.forEach((row, k) => {
    const pivot = row[k];
    row[k] = 1;
    for (let j = 0; j < row.length; j++) row[j] /= pivot;
    for (const other of rows) {
      if (other === row) continue;
      const factor = other[k];
      other[k] = 0;
      addTo(other, -factor, row);
    }
  });
  return rows;
}

module.exports = { diagonal, dot, addTo, addOuter, inverse };
