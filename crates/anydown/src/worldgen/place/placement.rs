//! Finds a site for each place by rejection sampling.
//!
//! 1. The key place goes first, and the others follow from the largest to the smallest.
//! 2. Random sites are drawn until one is free. The required spacing shrinks as attempts fail, and
//!    finally so does a floating place's clearance from the ground.
//! 3. If there is no site, a place that can either stand or float is tried the other way.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::Place;
use super::blueprint::{Blueprint, GRAVITY_FADE, GRAVITY_MARGIN};
use super::kind::Site;
use super::rooms::STILT_HEIGHT;
use super::selection::{Selection, select};
use super::terrain::{Pad, Terrain};
use crate::invalid::Invalid;
use crate::space::Pose;
use crate::worldgen::math::smoothstep;
use crate::worldgen::occupancy::Capsule;
use crate::worldgen::prefab::Prefab;
use crate::worldgen::rng::Rng;
use crate::worldgen::scene_builder::SceneBuilder;

/// How many sites are drawn for one place.
const MAX_ATTEMPTS: u32 = 2000;
/// The attempt up to which the full spacing between places is required.
const FULL_SPACING_UNTIL: f32 = MAX_ATTEMPTS as f32 * 0.2;
/// The attempt from which no spacing is required.
const NO_SPACING_FROM: f32 = MAX_ATTEMPTS as f32 * 0.7;
/// The attempt up to which a floating place needs its full clearance from the ground.
const FULL_CLEARANCE_UNTIL: f32 = MAX_ATTEMPTS as f32 * 0.8;
/// The attempt from which it needs only the minimum clearance.
const MIN_CLEARANCE_FROM: f32 = MAX_ATTEMPTS as f32 * 0.9;
/// The distance over which the pad under a place blends into the terrain, in metres.
const PAD_BLEND: f32 = 45.0;

/// A site that has been drawn for a place.
struct Candidate {
    pose: Pose,
    /// The space that the place would occupy.
    bounds: Capsule,
    /// The ground that would be flattened, unless the place floats.
    pad: Option<Pad>,
}

/// Chooses and designs a world's places, and adds them to its scene. The key place is returned first.
pub(in crate::worldgen) fn generate_places(
    builder: &mut SceneBuilder<'_>,
    terrain: &mut impl Terrain,
) -> Result<Vec<Place>, Invalid> {
    let mut rng = builder.rng.fork("siting", 0);
    let colors = builder.theme.colors;
    let mut blueprints: Vec<Blueprint<'_>> = select(builder.rules, terrain.area_km2(), &mut rng)
        .into_par_iter()
        .enumerate()
        .map(|(index, Selection { kind, is_aloft })| {
            Blueprint::new(kind, &colors, is_aloft, rng.fork("design", index))
        })
        .collect();
    blueprints[1..].sort_by(|a, b| {
        b.prefab
            .bounding_radius
            .total_cmp(&a.prefab.bounding_radius)
    });

    let mut places = Vec::new();
    for (index, mut blueprint) in blueprints.into_iter().enumerate() {
        let is_key = index == 0;
        let kind = blueprint.kind;
        let mut site = reserve_site(&blueprint, is_key, builder, terrain, &mut rng);
        if site.is_none() && kind.site == Site::Either {
            blueprint = Blueprint::new(kind, &colors, !blueprint.is_aloft, rng);
            site = reserve_site(&blueprint, is_key, builder, terrain, &mut rng);
        }
        let Some(pose) = site else {
            return Err(Invalid::new(
                "place",
                format!("there is no room for a `{}`", kind.name),
                "use a larger radius, or fewer or smaller places",
            ));
        };
        places.push(blueprint.instantiate(pose, is_key, builder));
    }
    Ok(places)
}

/// Finds a free site, reserves it, and flattens the ground under it. Returns the pose of the place.
fn reserve_site(
    blueprint: &Blueprint<'_>,
    is_key: bool,
    builder: &mut SceneBuilder<'_>,
    terrain: &mut impl Terrain,
    rng: &mut Rng,
) -> Option<Pose> {
    for attempt in 0..MAX_ATTEMPTS {
        let attempt = attempt as f32;
        let candidate = if blueprint.is_aloft {
            let relaxation = smoothstep(FULL_CLEARANCE_UNTIL, MIN_CLEARANCE_FROM, attempt);
            sample_air_site(&blueprint.prefab, relaxation, terrain, rng)
        } else {
            sample_ground_site(&blueprint.prefab, terrain, rng)
        };
        let Some(Candidate { pose, bounds, pad }) = candidate else {
            continue;
        };
        let spacing =
            builder.rules.spacing * smoothstep(NO_SPACING_FROM, FULL_SPACING_UNTIL, attempt);
        if !builder.occupancy.is_free(&bounds.inflated(spacing)) {
            continue;
        }
        if is_key && !terrain.is_far_from_entry(pose.position) {
            continue;
        }
        builder.occupancy.reserve(bounds);
        if let Some(pad) = pad {
            terrain.flatten(pad);
        }
        return Some(pose);
    }
    None
}

fn sample_air_site(
    prefab: &Prefab,
    relaxation: f32,
    terrain: &impl Terrain,
    rng: &mut Rng,
) -> Option<Candidate> {
    let local_center = Vec3::Y * prefab.height * 0.5;
    let to_corner = Vec2::new(prefab.footprint_radius, local_center.y).length();
    let radius =
        (prefab.bounding_radius - local_center.y).max(to_corner) + GRAVITY_MARGIN + GRAVITY_FADE;
    let center = terrain.sample_air(radius, relaxation, rng)?;
    let rotation = rng.rotation();
    // Parts may hang below the first floor, so the bounds are extended down by that much.
    let depth = prefab
        .collider()
        .map_or(0.0, |shape| -shape.bounds().min.y)
        .max(0.0);
    Some(Candidate {
        pose: Pose {
            position: center - rotation * local_center,
            rotation,
        },
        bounds: Capsule::new(center, center - rotation * Vec3::Y * depth, radius),
        pad: None,
    })
}

fn sample_ground_site<T: Terrain>(
    prefab: &Prefab,
    terrain: &T,
    rng: &mut Rng,
) -> Option<Candidate> {
    let radius = prefab.footprint_radius + T::PAD_MARGIN;
    let ground = terrain.sample_ground(radius, rng)?;
    let rotation = rng.rotation_with_up(ground.up);
    let position = ground.position + ground.up * STILT_HEIGHT;
    Some(Candidate {
        pose: Pose { position, rotation },
        bounds: Capsule::new(
            ground.position,
            position + ground.up * prefab.height,
            radius,
        ),
        pad: Some(Pad {
            pose: Pose {
                position: ground.position,
                rotation,
            },
            radius,
            blend: PAD_BLEND,
        }),
    })
}
