//! Fits a capsule to each segment of a body, and shares out the mass.

use std::f32::consts::PI;

use glam::Vec3;

use super::PartRole;
use super::anatomy::Anatomy;
use super::segments::Segments;
use crate::collision::Capsule;
use crate::invalid::Invalid;
use crate::space::turn::across;

/// The least radius of a capsule, as a fraction of the body's size.
const MIN_RADIUS: f32 = 0.02;
/// The radius of a trunk with no skin, as a fraction of the body's size.
const TRUNK_RADIUS: f32 = 0.08;
/// The radius of a head with no skin, as a fraction of the body's size.
const HEAD_RADIUS: f32 = 0.06;
/// The radius of a leg with no skin, as a fraction of the body's size.
const LEG_RADIUS: f32 = 0.04;
/// The radius of an arm or a tail with no skin, as a fraction of the body's size.
const ARM_RADIUS: f32 = 0.03;
/// Fewer vertices than this say too little about a segment's shape.
const MIN_VERTEX_COUNT: usize = 8;
/// The fraction of the vertices at each extreme that a fit ignores, such as those of a spike.
const OUTLIER_FRACTION: f32 = 0.02;
/// The number of power iterations that find the principal axis of a segment's vertices.
const AXIS_ITERATIONS: u32 = 8;
/// The greatest ratio between two automatic masses. A larger one makes joints stretch.
const MAX_MASS_RATIO: f32 = 5.0;
/// A part has at least this fraction of the inertia that the parts beyond it have about its centre.
const MIN_LOAD_INERTIA: f32 = 0.1;

/// Returns the capsule of a segment, in the character's frame at rest.
pub(super) fn capsule(anatomy: &Anatomy<'_>, segments: &Segments, index: usize) -> Capsule {
    let segment = &segments.list[index];
    if let Some(capsule) = anatomy.overrides[segment.joint].and_then(|entry| entry.capsule) {
        return capsule;
    }
    let start = anatomy.position(segment.joint);
    let joints = segments.joints(anatomy, index);
    let skins = joints.iter().map(|&joint| anatomy.skeleton.skin(joint));
    let vertices: Vec<Vec3> = skins.flatten().copied().collect();
    if vertices.len() >= MIN_VERTEX_COUNT {
        let bone = (segment.end - start).normalize_or(Vec3::Y);
        return fit_to_vertices(&vertices, bone, MIN_RADIUS * anatomy.size);
    }
    let radius = match segment.role {
        PartRole::Pelvis | PartRole::Spine => TRUNK_RADIUS,
        PartRole::Head => HEAD_RADIUS,
        PartRole::Thigh | PartRole::Shin => LEG_RADIUS,
        _ => ARM_RADIUS,
    };
    spanning(start, segment.end, radius * anatomy.size)
}

/// Returns the capsule whose caps just reach `start` and `end`, or a sphere if they are too close.
fn spanning(start: Vec3, end: Vec3, radius: f32) -> Capsule {
    let inset = ((end - start) / 2.0).clamp_length_max(radius);
    Capsule {
        a: start + inset,
        b: end - inset,
        radius,
    }
}

/// Fits a capsule to the box that bounds the vertices along their principal axis.
fn fit_to_vertices(vertices: &[Vec3], bone: Vec3, min_radius: f32) -> Capsule {
    let mean = vertices.iter().sum::<Vec3>() / vertices.len() as f32;
    let mut axis = bone;
    for _ in 0..AXIS_ITERATIONS {
        let offsets = vertices.iter().map(|&vertex| vertex - mean);
        let spread: Vec3 = offsets.map(|offset| offset * offset.dot(axis)).sum();
        axis = spread.normalize_or(axis);
    }
    let side = across(Vec3::X, axis);

    let mut center = Vec3::ZERO;
    let [half_length, half_width, half_depth] = [axis, side, axis.cross(side)].map(|direction| {
        let mut distances: Vec<f32> = vertices.iter().map(|v| v.dot(direction)).collect();
        distances.sort_by(f32::total_cmp);
        let outliers = (distances.len() as f32 * OUTLIER_FRACTION) as usize;
        let min = distances[outliers];
        let max = distances[distances.len() - 1 - outliers];
        center += direction * min.midpoint(max);
        (max - min) / 2.0
    });
    let radius = half_width.midpoint(half_depth).max(min_radius);
    spanning(
        center - axis * half_length,
        center + axis * half_length,
        radius,
    )
}

/// Returns each part's fraction of the mass: the given one, or else a share of the rest by volume.
pub(super) fn mass_fractions(
    capsules: &[Capsule],
    given: &[Option<f32>],
) -> Result<Vec<f32>, Invalid> {
    let volume = |capsule: &Capsule| {
        let length = capsule.a.distance(capsule.b) + 4.0 / 3.0 * capsule.radius;
        PI * capsule.radius * capsule.radius * length
    };
    let min_volume = capsules.iter().map(volume).fold(0.0, f32::max) / MAX_MASS_RATIO;
    let weights = capsules.iter().map(|c| volume(c).max(min_volume));
    let parts = weights.zip(given);
    let automatic = parts.clone().filter(|(_, given)| given.is_none());
    let automatic_weight: f32 = automatic.map(|(weight, _)| weight).sum();
    let given_total: f32 = given.iter().flatten().sum();
    if !given.contains(&None) {
        return Ok(given.iter().flatten().map(|f| f / given_total).collect());
    }
    if given_total >= 1.0 {
        let cause = format!("the mass fractions add up to {given_total}");
        let fix = "leave some of the mass for the other parts";
        return Err(Invalid::new("overrides", cause, fix));
    }
    let share = |weight: f32| (1.0 - given_total) * weight / automatic_weight;
    Ok(parts
        .map(|(weight, given)| given.unwrap_or_else(|| share(weight)))
        .collect())
}

/// Returns each part's moment of inertia for each kilogram of the character, in m².
///
/// It is about that of the capsule end over end, raised for a part that carries much more than
/// itself. Joint limits give way between bodies whose inertias differ greatly.
pub(super) fn unit_inertias(segments: &Segments, capsules: &[Capsule], masses: &[f32]) -> Vec<f32> {
    let center = |index: usize| capsules[index].a.midpoint(capsules[index].b);
    let mut loads = vec![0.0; capsules.len()];
    for (index, segment) in segments.list.iter().enumerate() {
        for above in std::iter::successors(segment.parent, |&above| segments.list[above].parent) {
            loads[above] += masses[index] * center(index).distance_squared(center(above));
        }
    }
    let inertia = |index: usize| {
        let Capsule { a, b, radius } = capsules[index];
        let half_length = a.distance(b) / 2.0 + radius;
        let rod = half_length * half_length / 3.0;
        let ball = 0.4 * radius * radius;
        (masses[index] * (rod + ball)).max(loads[index] * MIN_LOAD_INERTIA)
    };
    (0..capsules.len()).map(inertia).collect()
}
