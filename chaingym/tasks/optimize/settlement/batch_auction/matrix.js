// Square matrices, each a list of rows.

/** Return the matrix with this diagonal. */
function diagonal(entries) {
  const rows = entries.map(() => new Float64Array(entries.length));
  entries.forEach((entry, i) => (rows[i][i] = entry));
  return rows;
}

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

/** Solve a symmetric positive definite system, which is used up. Zeros in the first rows make it quick. */
function solve(rows, vector) {
  const size = rows.length;
  for (let k = 0; k < size; k++) {
    const row = rows[k];
    for (let i = k + 1; i < size; i++) {
      if (row[i] === 0) continue;
      const factor = row[i] / row[k], other = rows[i];
      for (let j = i; j < size; j++) other[j] -= factor * row[j];
      vector[i] -= factor * vector[k];
    }
  }
  for (let k = size - 1; k >= 0; k--) {
    for (let j = k + 1; j < size; j++) vector[k] -= rows[k][j] * vector[j];
    vector[k] /= rows[k][k];
  }
  return vector;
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

module.exports = { diagonal, dot, addTo, solve, inverse };
