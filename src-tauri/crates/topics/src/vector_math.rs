//! Operations on dense vectors. Operands of different lengths are truncated to the shorter one.

use ndarray::Array2;

pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let length = a.len().min(b.len());
    ndarray::aview1(&a[..length]).dot(&ndarray::aview1(&b[..length]))
}

pub(crate) fn compute_cosine(a: &[f32], b: &[f32]) -> f32 {
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(1e-6)
}

pub(crate) fn add_vector(sum: &mut [f32], vector: &[f32]) {
    for (sum, x) in sum.iter_mut().zip(vector) {
        *sum += x;
    }
}

pub(crate) fn normalize_vector(vector: &mut [f32]) {
    let scale = 1.0 / dot(vector, vector).sqrt().max(1e-6);
    for x in vector.iter_mut() {
        *x *= scale;
    }
}

pub(crate) fn normalize_rows(mut matrix: Array2<f32>) -> Array2<f32> {
    for mut row in matrix.rows_mut() {
        row /= row.dot(&row).sqrt().max(1e-6);
    }
    matrix
}
