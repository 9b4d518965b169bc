//! Models of buildings. Each is a lathe; one with four sides is a box.

use std::f32::consts::SQRT_2;
use std::ops::Range;

use glam::{Vec2, Vec3};

use super::FOUNDATION_DEPTH;
use crate::space::Pose;
use crate::worldgen::material::Material;
use crate::worldgen::math::unit_circle;
use crate::worldgen::mesh_builder::MeshBuilder;
use crate::worldgen::prefab::{Prefab, PrefabBuilder};
use crate::worldgen::rng::Rng;
use crate::worldgen::theme::Colors;

/// The radius of a four-sided lathe whose walls are one unit from its axis.
const UNIT_BOX_RADIUS: f32 = SQRT_2;
/// The distance between a tower's windows at the near level of detail, in metres.
const NEAR_WINDOW_PITCH: f32 = 3.0;

/// The materials of one building, which vary a little from the theme's colours.
pub(super) struct Palette<'a> {
    theme: &'a Colors,
    wall: Material,
    roof: Material,
    frame: Material,
}

impl<'a> Palette<'a> {
    pub(super) fn random(theme: &'a Colors, rng: &mut Rng) -> Self {
        let wall_tint = rng.range(0.0, 0.35);
        let wall_brightness = rng.range(0.7, 1.05);
        let roof_brightness = rng.range(0.75, 1.15);
        Self {
            theme,
            wall: Material::from(theme.wall)
                .lerp(theme.roof.into(), wall_tint)
                .shade(wall_brightness),
            roof: Material::from(theme.roof).shade(roof_brightness),
            frame: theme.frame.into(),
        }
    }
}

/// Models a tower with two setbacks, and a beacon on top.
pub(super) fn highrise(palette: &Palette<'_>, height_scale: f32, rng: &mut Rng) -> PrefabBuilder {
    /// The height of the band at the top of each section, in metres.
    const CORNICE_HEIGHT: f32 = 0.7;
    /// The distance between windows at the far level of detail, in metres.
    const FAR_WINDOW_PITCH: f32 = 5.0;
    /// The height of the beacon, in metres.
    const BEACON_HEIGHT: f32 = 9.0;

    /// A section of the tower. Both fields are fractions of the whole tower's size.
    struct Section {
        width: f32,
        base: f32,
    }

    let colors = palette.theme;
    let half_size = Vec2::new(rng.range(7.0, 12.0), rng.range(7.0, 11.0));
    let height = 22.0 + rng.range(8.0, 85.0) * height_scale;
    let sections = [
        Section {
            width: 1.0,
            base: 0.0,
        },
        Section {
            width: rng.range(0.7, 0.85),
            base: rng.range(0.4, 0.6),
        },
        Section {
            width: 0.5,
            base: rng.range(0.75, 0.88),
        },
        Section {
            width: 0.0,
            base: 1.0,
        },
    ];
    let mut prefab = PrefabBuilder::default();
    let mut profile = vec![
        [0.0, -FOUNDATION_DEPTH],
        [UNIT_BOX_RADIUS, -FOUNDATION_DEPTH],
    ];
    for (section, next) in sections.iter().zip(&sections[1..]) {
        let bottom = section.base * height;
        let top = next.base * height;
        profile.extend([
            [section.width * UNIT_BOX_RADIUS, top - CORNICE_HEIGHT],
            [section.width * UNIT_BOX_RADIUS, top],
            [next.width * UNIT_BOX_RADIUS, top],
        ]);
        let facade = Facade {
            half_size: half_size * section.width,
            heights: bottom + 1.0..top - CORNICE_HEIGHT,
        };
        facade.add_windows(&mut prefab.near_lod, NEAR_WINDOW_PITCH, colors, rng);
        facade.add_windows(&mut prefab.far_lod, FAR_WINDOW_PITCH, colors, rng);
    }
    let cornice = if rng.chance(0.5) {
        colors.lit_lamp()
    } else {
        palette.frame
    };
    let materials = [colors.roof.into(), palette.wall, cornice];
    let material = |band: usize, _| materials[band % materials.len()];
    prefab
        .body
        .scaled_lathe(Pose::IDENTITY, half_size, 4, &profile, material);
    let beacon = [Vec3::Y * height, Vec3::Y * (height + BEACON_HEIGHT)];
    prefab.trim.beam(beacon, [0.5, 0.1], 4, colors.lit_lamp());
    prefab
}

pub(super) fn chimney(palette: &Palette<'_>, height_scale: f32, rng: &mut Rng) -> PrefabBuilder {
    /// The chimney's profile, in multiples of its radius and its height.
    const PROFILE: [[f32; 2]; 8] = [
        [2.0, 0.06],
        [1.3, 0.2],
        [1.05, 0.72],
        [1.0, 0.8],
        [0.95, 0.9],
        [0.93, 0.93],
        [0.9, 1.0],
        [0.0, 1.0],
    ];

    let radius = rng.range(3.0, 5.0);
    let height = 20.0 + rng.range(15.0, 60.0) * height_scale;
    let profile = PROFILE.map(|[x, y]| [x * radius, y * height]);
    let Palette {
        wall, roof, frame, ..
    } = *palette;
    let lamp = palette.theme.lit_lamp();
    let materials = [frame, frame, wall, roof, wall, lamp, frame, lamp];
    round_building(8, &profile, &materials)
}

pub(super) fn dome(palette: &Palette<'_>, rng: &mut Rng) -> PrefabBuilder {
    /// The height at which the band of windows starts, in metres.
    const SILL_HEIGHT: f32 = 2.2;
    /// The height at which the cap starts, in metres.
    const WALL_HEIGHT: f32 = 3.4;
    /// The height of the cap, as a fraction of its radius.
    const CAP_FLATTENING: f32 = 0.75;
    /// The number of bands in the cap, whose profile is a quarter turn.
    const CAP_BANDS: usize = 4;

    let radius = rng.range(9.0, 17.0);
    let mut profile = vec![[radius, SILL_HEIGHT]];
    for band in 0..CAP_BANDS {
        let point = unit_circle(band as f32 / (CAP_BANDS * 4) as f32) * radius;
        profile.push([point.x.max(0.0), WALL_HEIGHT + point.y * CAP_FLATTENING]);
    }
    profile.push([0.0, WALL_HEIGHT + radius * CAP_FLATTENING]);
    let Palette {
        wall, roof, frame, ..
    } = *palette;
    let window = palette.theme.lit_window();
    let materials = [frame, window, wall, wall.shade(1.1), wall, roof];
    round_building(12, &profile, &materials)
}

pub(super) fn tank(palette: &Palette<'_>, rng: &mut Rng) -> PrefabBuilder {
    let radius = rng.range(5.0, 10.0);
    let height = rng.range(8.0, 18.0);
    let profile = [
        [radius, height * 0.7],
        [radius, height * 0.76],
        [radius, height],
        [radius * 0.5, height + 2.0],
        [0.0, height + 2.0],
    ];
    let Palette {
        wall, roof, frame, ..
    } = *palette;
    let materials = [wall, palette.theme.lit_lamp(), wall, roof, frame];
    round_building(10, &profile, &materials)
}

pub(super) fn house(palette: &Palette<'_>, rng: &mut Rng) -> PrefabBuilder {
    /// The wall heights to choose from, in metres. One house in three has two storeys.
    const WALL_HEIGHTS: [f32; 3] = [4.0, 4.0, 7.5];
    /// The height at which the windows start, in metres.
    const SILL_HEIGHT: f32 = 0.6;
    /// The distance between windows, in metres.
    const WINDOW_PITCH: f32 = 3.2;

    let half_size = Vec2::new(rng.range(4.0, 7.5), rng.range(3.5, 5.0));
    let wall_height = rng.choose(&WALL_HEIGHTS);
    let roof_height = wall_height + half_size.y * 0.7;
    let profile = [
        [0.0, -FOUNDATION_DEPTH],
        [UNIT_BOX_RADIUS, -FOUNDATION_DEPTH],
        [UNIT_BOX_RADIUS, wall_height],
        [UNIT_BOX_RADIUS * 0.25, roof_height],
        [0.0, roof_height],
    ];
    let materials = [palette.wall, palette.wall, palette.roof, palette.roof];
    let mut prefab = PrefabBuilder::default();
    prefab
        .body
        .scaled_lathe(Pose::IDENTITY, half_size, 4, &profile, |band, _| {
            materials[band]
        });
    let facade = Facade {
        half_size,
        heights: SILL_HEIGHT..wall_height,
    };
    facade.add_windows(&mut prefab.trim, WINDOW_PITCH, palette.theme, rng);
    prefab
}

/// Models a tower that starts with a narrow neck, by which it is fixed to a ring.
pub(in crate::worldgen) fn hanging_tower(colors: &Colors, scale: f32, rng: &mut Rng) -> Prefab {
    /// The length of the neck at a scale of one, in metres.
    const NECK_LENGTH: f32 = 14.0;
    /// The distance between windows at the far level of detail, in metres.
    const FAR_WINDOW_PITCH: f32 = 4.5;

    let half_size = Vec2::splat(rng.range(5.0, 8.0) * scale.sqrt());
    let height = rng.range(55.0, 105.0) * scale;
    let neck_length = NECK_LENGTH * scale;
    let wall_top = height * 0.8;
    let profile = [
        [0.0, 0.0],
        [0.4, 0.0],
        [0.4, neck_length * 0.6],
        [1.0, neck_length],
        [1.0, wall_top],
        [0.75, height * 0.83],
        [0.0, height],
    ];
    let materials = [
        colors.frame.into(),
        colors.frame.into(),
        colors.roof.into(),
        colors.wall.into(),
        colors.lit_lamp(),
        colors.roof.into(),
    ];
    let mut prefab = PrefabBuilder::default();
    let lathe_scale = half_size * UNIT_BOX_RADIUS;
    prefab
        .body
        .scaled_lathe(Pose::IDENTITY, lathe_scale, 4, &profile, |band, _| {
            materials[band]
        });
    let facade = Facade {
        half_size,
        heights: neck_length + 1.0..wall_top,
    };
    facade.add_windows(&mut prefab.near_lod, NEAR_WINDOW_PITCH, colors, rng);
    facade.add_windows(&mut prefab.far_lod, FAR_WINDOW_PITCH, colors, rng);
    prefab.build_panelled("hanging tower")
}

/// Lathes `profile` on top of a foundation. Each material is for the band that ends at that point.
fn round_building(sides: usize, profile: &[[f32; 2]], materials: &[Material]) -> PrefabBuilder {
    let [base_radius, _] = profile[0];
    let foundation = [[0.0, -FOUNDATION_DEPTH], [base_radius, -FOUNDATION_DEPTH]];
    let whole_profile = [&foundation[..], profile].concat();
    let material = |band: usize, _| materials[band.saturating_sub(1)];
    let mut prefab = PrefabBuilder::default();
    prefab
        .body
        .lathe(Pose::IDENTITY, sides, &whole_profile, material);
    prefab
}

/// The part of a box's four walls that has windows.
struct Facade {
    /// Half the size of the box along X and Z.
    half_size: Vec2,
    heights: Range<f32>,
}

impl Facade {
    /// Covers the walls with a grid of windows, `pitch` metres apart.
    fn add_windows(&self, mesh: &mut MeshBuilder, pitch: f32, colors: &Colors, rng: &mut Rng) {
        /// The chances that a window is lit. Each storey draws one, so some storeys are mostly dark.
        const LIT_CHANCES: [f32; 4] = [0.1, 0.45, 0.7, 0.9];
        /// The gap between a window and its wall at the near pitch, in metres, which prevents z-fighting.
        const WALL_GAP: f32 = 0.04;

        let half_size = Vec3::new(self.half_size.x, 0.0, self.half_size.y);
        let rows = ((self.heights.end - self.heights.start) / pitch) as usize;
        for normal in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
            let tangent = Vec3::Y.cross(normal);
            let columns = (half_size.dot(tangent).abs() * 2.0 / pitch) as usize;
            let distance = half_size.dot(normal).abs() + WALL_GAP * pitch / NEAR_WINDOW_PITCH;
            let half_width = tangent * pitch * 0.3;
            let half_height = Vec3::Y * pitch * 0.2;
            for row in 0..rows {
                let y = self.heights.start + (row as f32 + 0.5) * pitch;
                let lit_chance = rng.choose(&LIT_CHANCES);
                for column in 0..columns {
                    let from_middle = column as f32 - (columns - 1) as f32 * 0.5;
                    let center = normal * distance + tangent * from_middle * pitch;
                    let material = if rng.chance(lit_chance) {
                        colors.lit_window()
                    } else {
                        Material::from(colors.frame).shade(0.5)
                    };
                    mesh.rectangle(center.with_y(y), half_width, half_height, material);
                }
            }
        }
    }
}
