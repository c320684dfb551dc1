//! A two-dimensional layout in which similar documents are close.
//!
//! A sample is initialized from its principal components and optimized as in UMAP (McInnes et al. 2018):
//! neighbours attract and random pairs repel. Other documents are interpolated from their neighbours in it.

use fastrand::Rng;
use linfa_linalg::eigh::{EigSort, EighInto};
use ndarray::{Array2, aview1, s};

use crate::document::Document;
use crate::neighbours::{Neighbour, NeighbourIndex};
use crate::selection::{list_indices, take_prefix};

const LAYOUT_SAMPLE_SIZE: usize = 2_500;
const NEIGHBOUR_COUNT: usize = 12;
const EPOCH_COUNT: usize = 300;
const NEGATIVE_SAMPLE_COUNT: usize = 4;
/// The scale of the initial layout. One unit is about the size of a neighbourhood.
const INITIAL_SCALE: f32 = 12.0;
/// The radius within which neighbours are averaged, as a multiple of the point spacing.
const INTERPOLATION_RADIUS: f32 = 5.0;
/// Sketches are reduced to this size, which is sufficient for two principal components.
const PCA_DIMENSIONS: usize = 96;
/// The fraction by which each point moves towards a uniform layout.
const SPREAD_FRACTION: f32 = 0.4;
const MARGIN: f32 = 0.03;

type Point2 = [f32; 2];

/// Returns the position of each document. Both coordinates are between 0 and 1, at the same scale.
pub fn compute_map(documents: &[Document]) -> Vec<Point2> {
    let all_indices = list_indices(documents);
    let index = NeighbourIndex::new(documents, take_prefix(&all_indices, LAYOUT_SAMPLE_SIZE));
    let mut rng = Rng::with_seed(0);
    let mut points = initialize_layout(documents, &index, &mut rng);
    optimize_layout(
        &mut points,
        &index.find_nearest(index.members, NEIGHBOUR_COUNT, |_| true, <[_]>::to_vec),
        &mut rng,
    );

    fit_unit_square(&mut points);
    spread_points(&mut points.iter_mut().collect::<Vec<_>>(), [[MARGIN, 1.0 - MARGIN]; 2]);
    let remaining_points = interpolate_points(&index, &points, &all_indices[points.len()..], &mut rng);
    [points, remaining_points].concat()
}

/// Keeps the `known_points`, and positions every other document near its neighbours.
pub fn extend_map(documents: &[Document], known_points: &[Option<Point2>]) -> Vec<Point2> {
    let get_known_point = |&document: &u32| known_points.get(document as usize).copied().flatten();
    let (old_indices, new_indices): (Vec<_>, Vec<_>) =
        list_indices(documents).into_iter().partition(|document| get_known_point(document).is_some());
    if old_indices.is_empty() {
        return compute_map(documents);
    }
    if new_indices.is_empty() {
        return old_indices.iter().filter_map(get_known_point).collect();
    }
    let index =
        NeighbourIndex::for_queries(documents, take_prefix(&old_indices, LAYOUT_SAMPLE_SIZE), &new_indices);
    let anchors: Vec<_> = index.members.iter().filter_map(get_known_point).collect();
    let mut new_points =
        interpolate_points(&index, &anchors, &new_indices, &mut Rng::with_seed(old_indices.len() as u64))
            .into_iter();
    list_indices(documents)
        .iter()
        .filter_map(|document| get_known_point(document).or_else(|| new_points.next()))
        .collect()
}

/// Positions `new_documents` near their neighbours in `index`, whose members are at `points`. A document
/// without neighbours is positioned near a random member.
fn interpolate_points(
    index: &NeighbourIndex,
    points: &[Point2],
    new_documents: &[u32],
    rng: &mut Rng,
) -> Vec<Point2> {
    let spacing = SPREAD_FRACTION / (points.len() as f32).sqrt();
    let positions = index.find_nearest(
        new_documents,
        NEIGHBOUR_COUNT / 2,
        |_| true,
        |nearest| average_neighbours(points, nearest, INTERPOLATION_RADIUS * spacing),
    );
    // Jitter separates documents that have the same neighbours.
    let add_jitter = |point: Option<Point2>| {
        let point = point.unwrap_or_else(|| points[rng.usize(..points.len())]);
        let (sin, cos) = (std::f32::consts::TAU * rng.f32()).sin_cos();
        let distance = spacing * (0.3 + 0.7 * rng.f32());
        [point[0] + distance * cos, point[1] + distance * sin].map(|x| x.clamp(0.0, 1.0))
    };
    positions.into_iter().map(add_jitter).collect()
}

/// Returns the first two principal components of each member, with jitter.
fn initialize_layout(documents: &[Document], index: &NeighbourIndex, rng: &mut Rng) -> Vec<Point2> {
    let mut rows = Array2::<f32>::zeros((index.members.len(), PCA_DIMENSIONS));
    for (mut row, &member) in rows.rows_mut().into_iter().zip(index.members) {
        for part in index.space.compute_sketch(&documents[member as usize]).as_chunks::<PCA_DIMENSIONS>().0 {
            row += &aview1(part);
        }
    }
    // Adding the identity preserves the eigenvectors, and keeps the matrix regular for identical documents.
    let covariance = rows.t().dot(&rows).mapv(f64::from) + Array2::<f64>::eye(PCA_DIMENSIONS);
    let (_, axes) = covariance.eigh_into().expect("the matrix is square").sort_eig_desc();
    let components = rows.dot(&axes.slice(s![.., ..2]).mapv(|x| x as f32));
    let points = components.rows().into_iter();
    points.map(|row| [0, 1].map(|axis| INITIAL_SCALE * row[axis] + 0.1 * rng.f32())).collect()
}

fn optimize_layout(points: &mut [Point2], neighbours: &[Vec<Neighbour>], rng: &mut Rng) {
    for epoch in 0..EPOCH_COUNT {
        let learning_rate = 1.0 - epoch as f32 / EPOCH_COUNT as f32;
        for (node, nearest) in neighbours.iter().enumerate() {
            for &(other, similarity) in nearest {
                if rng.f32() > (similarity / nearest[0].1).powi(2) {
                    continue;
                }
                let attraction = compute_step(points[node], points[other as usize], |squared_distance| {
                    -2.0 / (1.0 + squared_distance)
                });
                move_point(&mut points[node], attraction, learning_rate);
                move_point(&mut points[other as usize], attraction, -learning_rate);
                for _ in 0..NEGATIVE_SAMPLE_COUNT {
                    let negative_sample = points[rng.usize(..points.len())];
                    let repulsion = compute_step(points[node], negative_sample, |squared_distance| {
                        2.0 / ((0.01 + squared_distance) * (1.0 + squared_distance))
                    });
                    move_point(&mut points[node], repulsion, learning_rate);
                }
            }
        }
    }
}

/// Returns the displacement of `point` away from `other`. `force` is a function of the squared distance.
fn compute_step(point: Point2, other: Point2, force: impl Fn(f32) -> f32) -> Point2 {
    let offset = [point[0] - other[0], point[1] - other[1]];
    let force = force(offset[0] * offset[0] + offset[1] * offset[1]);
    offset.map(|x| (force * x).clamp(-4.0, 4.0))
}

fn move_point(point: &mut Point2, step: Point2, learning_rate: f32) {
    *point = [point[0] + learning_rate * step[0], point[1] + learning_rate * step[1]];
}

/// Returns the weighted mean of the neighbours within `radius` of the nearest one. The mean of all neighbours
/// could fall between two clusters.
fn average_neighbours(points: &[Point2], nearest: &[Neighbour], radius: f32) -> Option<Point2> {
    let anchor = points[nearest.first()?.0 as usize];
    let (mut sum, mut total) = ([0.0; 2], 0.0);
    for &(other, similarity) in nearest {
        let point = points[other as usize];
        if (point[0] - anchor[0]).hypot(point[1] - anchor[1]) < radius {
            move_point(&mut sum, point, similarity);
            total += similarity;
        }
    }
    Some(sum.map(|x| x / total))
}

fn fit_unit_square(points: &mut [Point2]) {
    let bounds = [0, 1].map(|axis| {
        let coordinates = points.iter().map(|point| point[axis]);
        coordinates.fold((f32::MAX, f32::MIN), |(low, high), x| (low.min(x), high.max(x)))
    });
    let extent = bounds.iter().map(|(low, high)| high - low).fold(1e-6, f32::max);
    for point in points {
        for (x, (low, high)) in point.iter_mut().zip(bounds) {
            *x = 0.5 + (1.0 - 2.0 * MARGIN) * (*x - (low + high) / 2.0) / extent;
        }
    }
}

/// Moves each point towards its position in a uniform, order-preserving layout of `bounds`, so that the
/// points of dense clusters do not overlap.
fn spread_points(points: &mut [&mut Point2], bounds: [[f32; 2]; 2]) {
    if let [point] = points {
        for (x, [low, high]) in point.iter_mut().zip(bounds) {
            *x += SPREAD_FRACTION * ((low + high) / 2.0 - *x);
        }
    } else if !points.is_empty() {
        let axis = usize::from(bounds[1][1] - bounds[1][0] > bounds[0][1] - bounds[0][0]);
        points.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
        // Splitting at the widest gap near the median avoids cutting through a cluster.
        let get_gap = |position: &usize| points[*position][axis] - points[position - 1][axis];
        let middle = points.len().div_ceil(3)..=points.len() * 2 / 3;
        let split_index = middle.max_by(|a, b| get_gap(a).total_cmp(&get_gap(b))).unwrap_or(1);
        let [low, high] = bounds[axis];
        let (mut before, mut after) = (bounds, bounds);
        before[axis][1] = low + (high - low) * split_index as f32 / points.len() as f32;
        after[axis][0] = before[axis][1];
        spread_points(&mut points[..split_index], before);
        spread_points(&mut points[split_index..], after);
    }
}
