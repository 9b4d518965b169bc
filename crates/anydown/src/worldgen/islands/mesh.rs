//! Meshes an island as concentric rings of vertices. They run from the centre of the underside,
//! around the rim, to the centre of the top.

use glam::Vec3;

use super::terrain::{IslandTerrain, RING_SPACING};
use super::{Island, RIM_RADIUS};
use crate::scene::Pattern;
use crate::worldgen::material::Material;
use crate::worldgen::math::{polygon_vertex, pose_toward, unit_circle};
use crate::worldgen::mesh_builder::MeshBuilder;
use crate::worldgen::prefab::{Prefab, PrefabBuilder};
use crate::worldgen::rng::Rng;
use crate::worldgen::theme::{Colors, DistrictKind};

/// The number of bands in the rim, whose profile is half a turn.
const RIM_BANDS: usize = 8;
/// How many of the rim's bands are bare rock, counted from below.
const ROCK_RIM_BANDS: usize = 6;
/// The number of vertices in each ring, for each metre of the island's radius.
const SIDES_PER_METRE: f32 = 0.55;
/// The width of a patch of one ground colour, in metres.
const PATCH_SIZE: f32 = 28.0;

/// Models island `index`, in its own frame.
pub(super) fn model_island(
    terrain: &IslandTerrain,
    index: usize,
    district: &DistrictKind,
    colors: &Colors,
    rng: &mut Rng,
) -> Prefab {
    let Island { pose, radius } = terrain.islands[index];
    // The top and the underside each have this many bands.
    let bands = (radius / RING_SPACING).ceil() as usize;
    let total_bands = bands * 2 + RIM_BANDS;
    let sides = (radius * SIDES_PER_METRE) as usize;
    let vertex = |ring: usize, side: usize| {
        let on_disc =
            |ring: usize| polygon_vertex(side, sides, radius * ring as f32 / bands as f32, 0.0);
        if ring <= bands {
            let point = on_disc(ring);
            point.with_y(terrain.underside_height(index, point))
        } else if ring < bands + RIM_BANDS {
            let arc = unit_circle((ring - bands) as f32 / (RIM_BANDS * 2) as f32) * RIM_RADIUS;
            polygon_vertex(side, sides, radius + arc.y, -RIM_RADIUS - arc.x)
        } else {
            let point = on_disc(total_bands - ring);
            point.with_y(terrain.top_height(index, point))
        }
    };
    let noise = &terrain.noise;
    let material = |band: usize, centroid: Vec3| {
        let base = if band >= bands + ROCK_RIM_BANDS {
            let color_count = district.ground.len();
            let patch = (noise.sample(centroid / PATCH_SIZE) * color_count as f32) as usize;
            Material::from(district.ground[patch % color_count])
        } else {
            let stratum = noise.hash([band as i32, index as i32, 0]);
            Material::from(colors.rock).shade(0.6 + 0.5 * stratum)
        };
        base.shade(0.92 + 0.16 * noise.hash(centroid.as_ivec3().to_array()))
    };

    let mut mesh = MeshBuilder::default();
    for band in 0..total_bands {
        for side in 0..sides {
            let a = vertex(band, side);
            let b = vertex(band, side + 1);
            let c = vertex(band + 1, side + 1);
            let d = vertex(band + 1, side);
            for triangle in [[a, b, c], [a, c, d]] {
                let centroid = pose.to_world(triangle.iter().sum::<Vec3>() / 3.0);
                mesh.polygon(&triangle, material(band, centroid));
            }
        }
    }
    for _ in 0..bands {
        add_stalactite(&mut mesh, terrain, index, colors, rng);
    }
    PrefabBuilder::with_body(mesh).build("island", Pattern::Patches, 5.0)
}

/// Hangs a spike with a glowing tip from the underside of island `index`.
fn add_stalactite(
    mesh: &mut MeshBuilder,
    terrain: &IslandTerrain,
    index: usize,
    colors: &Colors,
    rng: &mut Rng,
) {
    /// How many different angles around the island can be drawn.
    const ANGLES: usize = 64;
    /// How far the spike's base is inside the rock, in metres.
    const EMBED_DEPTH: f32 = 3.0;
    /// The band of the profile that is the tip.
    const TIP_BAND: usize = 2;

    let angle_index = rng.index(ANGLES);
    let distance = terrain.islands[index].radius * rng.range(0.1, 0.8);
    let length = rng.range(10.0, 24.0);
    let point = polygon_vertex(angle_index, ANGLES, distance, 0.0);
    let base = point.with_y(terrain.underside_height(index, point) + EMBED_DEPTH);
    let profile = [
        [0.0, 0.0],
        [length * 0.2, 0.0],
        [length * 0.1, length * 0.7],
        [0.0, length],
    ];
    let material = |band: usize, _| match band {
        TIP_BAND => colors.lit_lamp().with_glow(2.0),
        _ => colors.rock.into(),
    };
    mesh.lathe(pose_toward(base, base - Vec3::Y), 5, &profile, material);
}
