//! What hangs from the rings: spokes that reach the ground, and towers that stop short of it.

use glam::Vec3;

use super::SphereParams;
use super::core::{RING_SEGMENTS, Ring};
use super::terrain::SphereTerrain;
use crate::scene::Pattern;
use crate::space::Pose;
use crate::worldgen::math::pose_toward;
use crate::worldgen::occupancy::Capsule;
use crate::worldgen::prefab::{Prefab, PrefabBuilder};
use crate::worldgen::props;
use crate::worldgen::rng::Rng;
use crate::worldgen::scene_builder::SceneBuilder;
use crate::worldgen::theme::Colors;

/// The gap between a ring and the bounds of what hangs from it, in metres. The ring has reserved that space.
const RING_GAP: f32 = 4.0;

/// A point of a ring from which something can hang.
struct Anchor {
    /// The point in the middle of the ring's tube.
    position: Vec3,
    /// The unit vector away from the ring's hub.
    outward: Vec3,
    /// The radius of the ring's tube, in metres.
    tube_radius: f32,
}

pub(super) fn hang_from_rings(
    params: &SphereParams<'_>,
    rings: &[Ring],
    terrain: &SphereTerrain,
    builder: &mut SceneBuilder<'_>,
) {
    /// How many anchors are tried for a spoke before it is left out.
    const MAX_SPOKE_ATTEMPTS: usize = 4;

    let mut rng = params.rng.fork("hang", 0);
    let mut anchors = Vec::new();
    for ring in rings {
        for segment in 0..RING_SEGMENTS {
            let position = ring.point(segment);
            anchors.push(Anchor {
                position,
                outward: (position - ring.pose.position).normalize(),
                tube_radius: ring.minor_radius,
            });
        }
    }
    rng.shuffle(&mut anchors);
    // Each anchor is tried only once, so that no two objects share one.
    let mut anchors = anchors.into_iter();
    for _ in 0..params.scale_by_radius(params.theme.counts.spokes) {
        for anchor in anchors.by_ref().take(MAX_SPOKE_ATTEMPTS) {
            if try_add_spoke(&anchor, terrain, builder) {
                break;
            }
        }
    }
    add_towers(params, anchors, terrain, builder, &mut rng);
}

/// Adds a spoke from `anchor` straight down to the ground if there is room, and returns whether there was.
fn try_add_spoke(anchor: &Anchor, terrain: &SphereTerrain, builder: &mut SceneBuilder<'_>) -> bool {
    /// The radius of a spoke, as a fraction of that of the ring's tube.
    const RADIUS_FRACTION: f32 = 0.55;
    /// How far a spoke extends under the ground, in metres.
    const BURIED_DEPTH: f32 = 6.0;
    /// Lengthens the gap to the ring, because a spoke may leave a stacked ring at a slant.
    const SLANT_FACTOR: f32 = 1.3;

    let top = anchor.position;
    let down = top.normalize();
    let ground = terrain.ground(down);
    let radius = anchor.tube_radius * RADIUS_FRACTION;
    let bounds_radius = radius * 3.0;
    let bounds_top = top + down * (anchor.tube_radius + RING_GAP + bounds_radius) * SLANT_FACTOR;
    if !builder
        .occupancy
        .try_reserve(Capsule::new(bounds_top, ground, bounds_radius))
    {
        return false;
    }
    let bottom = ground + down * BURIED_DEPTH;
    let spoke = model_spoke(radius, top.distance(bottom), &builder.theme.colors);
    builder.instantiate(&spoke, pose_toward(bottom, top));
    true
}

/// Models a column with a flared base and bands of light.
fn model_spoke(radius: f32, length: f32, colors: &Colors) -> Prefab {
    const STAGES: usize = 12;
    /// The maximum height of the flared base, in metres.
    const MAX_BASE_HEIGHT: f32 = 40.0;
    /// The height of a band of light, in metres.
    const LAMP_HEIGHT: f32 = 3.0;

    let base_height = MAX_BASE_HEIGHT.min(length * 0.4);
    let staged_length = length * 0.6 - 8.0;
    let mut profile = vec![[radius * 2.8, 0.0]];
    for stage in 0..=STAGES {
        let above_base = staged_length * stage as f32 / STAGES as f32;
        profile.push([radius, base_height + above_base]);
        profile.push([radius, base_height + LAMP_HEIGHT + above_base]);
    }
    profile.push([radius, length]);
    let material = |band: usize, _| match band {
        0 => colors.frame.into(),
        _ if band % 4 == 1 => colors.lit_lamp(),
        _ => colors.wall.into(),
    };
    let mut prefab = PrefabBuilder::default();
    prefab.body.lathe(Pose::IDENTITY, 6, &profile, material);
    prefab.build("spoke", Pattern::Tiles, 4.0)
}

/// Hangs each tower from the next of `anchors` that has room for it.
fn add_towers(
    params: &SphereParams<'_>,
    mut anchors: impl Iterator<Item = Anchor>,
    terrain: &SphereTerrain,
    builder: &mut SceneBuilder<'_>,
    rng: &mut Rng,
) {
    const VARIANTS: usize = 4;
    /// The maximum size of a tower, relative to one in the default sphere.
    const MAX_SCALE: f32 = 1.3;
    /// The minimum gap between a tower and the highest ground, in metres.
    const GROUND_CLEARANCE: f32 = 20.0;
    /// The distance from the middle of the ring's tube to the base of a tower, in tube radii.
    const BASE_DISTANCE: f32 = 0.8;

    let scale = params.scale().min(MAX_SCALE);
    let variants: Vec<_> = (0..VARIANTS)
        .map(|_| props::hanging_tower(&params.theme.colors, scale, rng))
        .collect();
    let mut bases: Vec<Vec3> = Vec::new();
    for _ in 0..params.scale_by_radius(params.theme.counts.hanging_towers) {
        let tower = &variants[rng.index(VARIANTS)];
        let radius = tower.footprint_radius;
        for anchor in anchors.by_ref() {
            let Anchor {
                position,
                outward,
                tube_radius,
            } = anchor;
            let start = position + outward * (tube_radius + RING_GAP + radius);
            let tip = position + outward * (tube_radius + tower.height);
            // On a small ring, the anchors are closer together than a tower is wide.
            let clears_towers = bases
                .iter()
                .all(|base| base.distance(position) > radius * 2.0);
            let clears_ground = tip.length() + radius < terrain.air_radius() - GROUND_CLEARANCE;
            if clears_towers
                && clears_ground
                && builder
                    .occupancy
                    .try_reserve(Capsule::new(start, tip, radius))
            {
                let pose = Pose {
                    position: position + outward * tube_radius * BASE_DISTANCE,
                    rotation: rng.rotation_with_up(outward),
                };
                builder.instantiate(tower, pose);
                bases.push(pose.position);
                break;
            }
        }
    }
}
