//! Scenes of mixed shapes, one for each 30 m cube, turned every way.

use anydown::field::{Batch, Tier};
use anydown::glam::{Mat3, Vec3};
use anydown::space::Aabb;
use anydown::{Field, Pose, Shape, Source};
use fidget::context::Tree;
use fidget::jit::JitShape;
use fidget::shape::EzShape;
use fidget::types::Grad;

use crate::{Outcome, race, scattered, timed};

const POINTS: usize = 1 << 18;
/// Points that fidget is given at a time, so that its buffers stay in the cache.
const SLICE: usize = 1024;

fn scene(count: usize) -> (Vec<Source>, Aabb) {
    let bounds = Aabb::new(Vec3::ZERO, Vec3::splat((count as f32).cbrt() * 30.0));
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
    let turns = scattered(Aabb::new(Vec3::ZERO, Vec3::splat(360.0)), count, 1);
    let source = |(index, (position, turn)): (usize, (Vec3, Vec3))| {
        Source::new(index.to_string(), shapes[index % shapes.len()].clone())
            .placed(Pose::at(position).turned(turn))
    };
    (
        scattered(bounds, count, 2)
            .into_iter()
            .zip(turns)
            .enumerate()
            .map(source)
            .collect(),
        bounds,
    )
}

fn formula(source: &Source) -> Tree {
    let (pose, length) = (source.placement.pose, |parts: [Tree; 3]| {
        parts
            .iter()
            .map(Tree::square)
            .reduce(|a, b| a + b)
            .map(|sum| sum.sqrt())
            .expect("there are three")
    });
    let turn = Mat3::from_quat(pose.rotation);
    let [x, y, z] = [turn.x_axis, turn.y_axis, turn.z_axis].map(|axis| {
        Tree::x() * axis.x + Tree::y() * axis.y + Tree::z() * axis.z - axis.dot(pose.position)
    });
    match source.shape {
        Shape::Sphere { radius } => {
            length([
                Tree::x() - pose.position.x,
                Tree::y() - pose.position.y,
                Tree::z() - pose.position.z,
            ]) - radius
        }
        Shape::Box { size, rounding } => {
            let half = size * 0.5 - rounding;
            let [x, y, z] = [x.abs() - half.x, y.abs() - half.y, z.abs() - half.z];
            length([x.max(0.0), y.max(0.0), z.max(0.0)]) + x.max(y).max(z).min(0.0) - rounding
        }
        Shape::Torus {
            major_radius,
            minor_radius,
        } => {
            (((x.square() + z.square()).sqrt() - major_radius).square() + y.square()).sqrt()
                - minor_radius
        }
        Shape::Capsule { radius, height } => {
            length([x, (y.abs() - (height * 0.5 - radius)).max(0.0), z]) - radius
        }
        _ => unreachable!("the scene has no other shape"),
    }
}

pub(crate) fn beside_fidget(count: usize) -> Outcome {
    let (sources, bounds) = scene(count);
    let union = JitShape::from(
        sources
            .iter()
            .map(formula)
            .reduce(|all, one| all.min(one))
            .ok_or("no shapes")?,
    );
    let (field, points) = (
        Field::new(sources.clone(), [], [])?,
        scattered(bounds, POINTS, 3),
    );
    let (tape, mut evaluator) = (union.ez_grad_slice_tape(), JitShape::new_grad_slice_eval());
    let seeded = |axis: usize| {
        let [x, y, z] = Vec3::AXES[axis].to_array();
        Vec::from_iter(points.iter().map(|point| Grad::new(point[axis], x, y, z)))
    };
    let ([xs, ys, zs], mut ours, mut theirs) = (
        [0, 1, 2].map(seeded),
        vec![Vec3::ZERO; POINTS],
        vec![Grad::from(0.0); POINTS],
    );
    let mut peer = || {
        for (first, gradients) in (0..).step_by(SLICE).zip(theirs.chunks_mut(SLICE)) {
            let range = first..first + SLICE;
            gradients.copy_from_slice(
                evaluator
                    .eval(&tape, &xs[range.clone()], &ys[range.clone()], &zs[range])
                    .expect("the slices are as long as each other"),
            );
        }
    };
    let fill = |threads: usize, gravity: &mut [Vec3]| {
        timed(threads, || Batch::at(0.0).fill(&field, &points, gravity))
    };
    race(
        &format!("{count} shapes: batch, fidget"),
        POINTS,
        11,
        || fill(1, &mut ours),
        || timed(1, &mut peer),
    );
    // A union has no handovers.
    let sharp = Batch::at(0.0).gravity(
        &Field::new(sources, [Tier::new(0).blend(0.0)], [])?,
        &points,
    );
    let outside = Vec::from_iter(
        sharp
            .iter()
            .zip(&theirs)
            .filter(|(_, gradient)| gradient.v > 0.0),
    );
    let same = outside
        .iter()
        .filter(|(ours, theirs)| {
            ours.distance(Vec3::new(theirs.dx, theirs.dy, theirs.dz) * -9.81) < 0.01
        })
        .count();
    println!(
        "  with no blend, they agree at {same} of the {} points outside the shapes",
        outside.len()
    );
    let single = || {
        timed(1, || {
            points
                .iter()
                .map(|&point| field.gravity(point, 0.0))
                .sum::<Vec3>()
        })
    };
    race(
        "  batch, single queries",
        POINTS,
        5,
        || fill(1, &mut ours),
        single,
    );
    let mut other = ours.clone();
    race(
        "  two threads, one",
        POINTS,
        31,
        || fill(2, &mut ours),
        || fill(1, &mut other),
    );
    Ok(())
}

pub(crate) fn among_many() -> Outcome {
    let asker = |count: usize| {
        let (sources, bounds) = scene(count);
        let (field, points) = (Field::new(sources, [], [])?, scattered(bounds, POINTS, 3));
        Ok::<_, anydown::Invalid>(move || {
            timed(1, || {
                points
                    .iter()
                    .map(|&point| field.gravity(point, 0.0))
                    .sum::<Vec3>()
            })
        })
    };
    race(
        "one query among 100 sources, among 10,000",
        POINTS,
        7,
        asker(100)?,
        asker(10_000)?,
    );
    Ok(())
}
