//! Benchmarks scenes of mixed analytic shapes, with random positions and rotations.

use std::error::Error;

use anydown::field::{Batch, Tier};
use anydown::glam::{Mat3, Vec3};
use anydown::space::Aabb;
use anydown::{Field, Pose, Shape, Source};
use fidget::context::Tree;
use fidget::jit::JitShape;
use fidget::shape::EzShape;
use fidget::types::Grad;

use crate::harness::{compare, random_points, time, time_single_queries};

const POINT_COUNT: usize = 1 << 18;
/// The number of points that fidget is given at a time, so that its buffers stay in the cache.
const CHUNK_SIZE: usize = 1024;
/// A scene has one shape for each cube with this side, in metres.
const SHAPE_SPACING: f32 = 30.0;
/// The strength that a source has by default, in m/s².
const STRENGTH: f32 = 9.81;
/// Two results agree if they differ by less than this, in m/s².
const AGREEMENT_TOLERANCE: f32 = 0.01;
const ROTATION_SEED: u64 = 1;
const POSITION_SEED: u64 = 2;
const POINT_SEED: u64 = 3;

/// A random scene, and the points at which to query it.
struct Fixture {
    sources: Vec<Source>,
    field: Field,
    points: Vec<Vec3>,
}

impl Fixture {
    fn new(source_count: usize) -> Result<Self, anydown::Invalid> {
        let side = (source_count as f32).cbrt() * SHAPE_SPACING;
        let bounds = Aabb::new(Vec3::ZERO, Vec3::splat(side));
        let sources = random_sources(bounds, source_count);
        Ok(Self {
            field: Field::new(sources.clone(), [], [])?,
            sources,
            points: random_points(bounds, POINT_COUNT, POINT_SEED),
        })
    }

    /// Returns the seconds that one batch query of all the points takes.
    fn time_batch(&self, threads: usize, gravity: &mut [Vec3]) -> f64 {
        time(threads, || {
            Batch::at(0.0).fill(&self.field, &self.points, gravity)
        })
    }
}

fn random_sources(bounds: Aabb, count: usize) -> Vec<Source> {
    let shapes = [
        Shape::sphere(5.0),
        Shape::Box {
            size: Vec3::new(8.0, 5.0, 10.0),
            rounding: 0.5,
        },
        Shape::torus(6.0, 2.0),
        Shape::Capsule {
            radius: 2.5,
            height: 14.0,
        },
    ];
    let all_angles = Aabb::new(Vec3::ZERO, Vec3::splat(360.0));
    let rotations = random_points(all_angles, count, ROTATION_SEED);
    let positions = random_points(bounds, count, POSITION_SEED);
    let mut sources = Vec::new();
    for index in 0..count {
        let shape = shapes[index % shapes.len()].clone();
        let pose = Pose::at(positions[index]).turned(rotations[index]);
        sources.push(Source::new(index.to_string(), shape).placed(pose));
    }
    sources
}

/// Returns the length of a vector, as a fidget expression.
fn length(x: Tree, y: Tree, z: Tree) -> Tree {
    (x.square() + y.square() + z.square()).sqrt()
}

/// Returns the signed distance to a source's shape, as a fidget expression.
fn signed_distance(source: &Source) -> Tree {
    let pose = source.placement.pose;
    let rotation = Mat3::from_quat(pose.rotation);
    // These are the coordinates in the shape's own frame.
    let [x, y, z] = [rotation.x_axis, rotation.y_axis, rotation.z_axis].map(|axis| {
        Tree::x() * axis.x + Tree::y() * axis.y + Tree::z() * axis.z - axis.dot(pose.position)
    });
    match source.shape {
        Shape::Sphere { radius } => {
            // A sphere needs no rotation, so fidget is spared that work.
            let center = pose.position;
            length(
                Tree::x() - center.x,
                Tree::y() - center.y,
                Tree::z() - center.z,
            ) - radius
        }
        Shape::Box { size, rounding } => {
            let half_size = size * 0.5 - rounding;
            let x = x.abs() - half_size.x;
            let y = y.abs() - half_size.y;
            let z = z.abs() - half_size.z;
            let outside = length(x.max(0.0), y.max(0.0), z.max(0.0));
            let inside = x.max(y).max(z).min(0.0);
            outside + inside - rounding
        }
        Shape::Torus {
            major_radius,
            minor_radius,
        } => {
            let radial = (x.square() + z.square()).sqrt() - major_radius;
            (radial.square() + y.square()).sqrt() - minor_radius
        }
        Shape::Capsule { radius, height } => {
            let beyond_segment = (y.abs() - (height * 0.5 - radius)).max(0.0);
            length(x, beyond_segment, z) - radius
        }
        _ => unreachable!("the scene has no other shape"),
    }
}

/// Returns one coordinate of each point as a dual number, for automatic differentiation.
fn dual_coordinates(points: &[Vec3], axis: usize) -> Vec<Grad> {
    let [dx, dy, dz] = Vec3::AXES[axis].to_array();
    points
        .iter()
        .map(|point| Grad::new(point[axis], dx, dy, dz))
        .collect()
}

/// Compares a batch query with fidget's JIT-compiled gradient of the union of the same shapes. It
/// also compares the batch with single queries, and two threads with one.
pub(crate) fn compare_with_fidget(shape_count: usize) -> Result<(), Box<dyn Error>> {
    let fixture = Fixture::new(shape_count)?;
    let distances = fixture.sources.iter().map(signed_distance);
    let union = JitShape::from(distances.reduce(|a, b| a.min(b)).ok_or("no shapes")?);
    let tape = union.ez_grad_slice_tape();
    let mut evaluator = JitShape::new_grad_slice_eval();
    let [xs, ys, zs] = [0, 1, 2].map(|axis| dual_coordinates(&fixture.points, axis));

    let mut gravity = vec![Vec3::ZERO; POINT_COUNT];
    let mut gradients = vec![Grad::from(0.0); POINT_COUNT];
    let mut run_fidget = || {
        for start in (0..POINT_COUNT).step_by(CHUNK_SIZE) {
            let end = start + CHUNK_SIZE;
            let chunk = evaluator
                .eval(&tape, &xs[start..end], &ys[start..end], &zs[start..end])
                .expect("the slices are as long as each other");
            gradients[start..end].copy_from_slice(chunk);
        }
    };
    compare(
        &format!("{shape_count} shapes: batch, fidget"),
        POINT_COUNT,
        11,
        || fixture.time_batch(1, &mut gravity),
        || time(1, &mut run_fidget),
    );
    print_agreement(&fixture, &gradients)?;

    compare(
        "  batch, single queries",
        POINT_COUNT,
        5,
        || fixture.time_batch(1, &mut gravity),
        || time_single_queries(&fixture.field, &fixture.points),
    );
    let mut other_gravity = gravity.clone();
    compare(
        "  two threads, one",
        POINT_COUNT,
        31,
        || fixture.time_batch(2, &mut gravity),
        || fixture.time_batch(1, &mut other_gravity),
    );
    Ok(())
}

/// Prints at how many of the points outside the shapes our gravity matches fidget's `gradients`.
fn print_agreement(fixture: &Fixture, gradients: &[Grad]) -> Result<(), anydown::Invalid> {
    // A union has sharp seams, so the sources must not blend either.
    let field = Field::new(fixture.sources.clone(), [Tier::new(0).blend(0.0)], [])?;
    let gravity = Batch::at(0.0).gravity(&field, &fixture.points);
    let mut outside = 0;
    let mut agreeing = 0;
    for (ours, gradient) in gravity.iter().zip(gradients) {
        if gradient.v > 0.0 {
            outside += 1;
            let theirs = Vec3::new(gradient.dx, gradient.dy, gradient.dz) * -STRENGTH;
            if ours.distance(theirs) < AGREEMENT_TOLERANCE {
                agreeing += 1;
            }
        }
    }
    println!(
        "  with no blend, they agree at {agreeing} of the {outside} points outside the shapes"
    );
    Ok(())
}

/// Measures how the cost of one query grows with the number of sources.
pub(crate) fn compare_source_counts() -> Result<(), Box<dyn Error>> {
    let small = Fixture::new(100)?;
    let large = Fixture::new(10_000)?;
    compare(
        "one query among 100 sources, among 10,000",
        POINT_COUNT,
        7,
        || time_single_queries(&small.field, &small.points),
        || time_single_queries(&large.field, &large.points),
    );
    Ok(())
}
