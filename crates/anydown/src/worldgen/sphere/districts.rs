//! Divides the shell into districts, which are the cells of a spherical Voronoi diagram.
//!
//! 1. The centres are chosen by Mitchell's best-candidate sampling, which makes the cells similar in size.
//! 2. Each kind of district is used once, and the remaining districts draw their kinds by weight.
//! 3. Once the shell is meshed, each district's props are scattered over it by rejection sampling.

use glam::Vec3;

use super::SphereParams;
use super::shell::ShellSurface;
use crate::space::Pose;
use crate::worldgen::material::Material;
use crate::worldgen::math::unit_circle;
use crate::worldgen::noise::Noise;
use crate::worldgen::place::{GroundPoint, Terrain};
use crate::worldgen::props::PropLibrary;
use crate::worldgen::rng::Rng;
use crate::worldgen::scene_builder::SceneBuilder;
use crate::worldgen::theme::{DistrictKind, Prop};

/// The number of districts in a sphere of the default radius.
const DEFAULT_COUNT: u16 = 24;
/// How many candidates are drawn for each district's centre.
const CENTER_CANDIDATES: usize = 4;
/// The width of a patch of one ground colour, in metres.
const PATCH_WIDTH: f32 = 46.0;
/// The length of a patch of one ground colour, in metres.
const PATCH_LENGTH: f32 = PATCH_WIDTH * 1.5;
/// How many positions are tried for a prop before it is left out.
const MAX_PROP_ATTEMPTS: usize = 6;
/// The radius over which a district's props are scattered, in sphere radii, times the square root of
/// the number of districts. A value of 2 would give a disc with the area of an average district.
const SCATTER_RADIUS: f32 = 2.6;
/// The fraction of that radius over which buildings are scattered.
const BUILDING_RADIUS_FRACTION: f32 = 0.8;

struct District<'a> {
    /// The unit vector from the sphere's centre to the district's.
    center: Vec3,
    kind: &'a DistrictKind,
}

pub(super) struct Districts<'a> {
    districts: Vec<District<'a>>,
    rng: Rng,
    /// Shortens the tall buildings of a small sphere.
    height_scale: f32,
}

impl<'a> Districts<'a> {
    pub(super) fn new(params: &SphereParams<'a>) -> Self {
        let mut rng = params.rng.fork("districts", 0);
        let kinds: Vec<_> = params
            .theme
            .districts
            .iter()
            .filter(|kind| kind.weight > 0.0)
            .collect();
        let mut districts: Vec<District<'a>> = Vec::new();
        for index in 0..params.scale_by_area(DEFAULT_COUNT).max(kinds.len()) {
            // This is the cosine of the angle to the nearest district so far.
            let crowding = |candidate: Vec3| {
                districts
                    .iter()
                    .map(|district| district.center.dot(candidate))
                    .fold(-1.0, f32::max)
            };
            let center = (0..CENTER_CANDIDATES)
                .map(|_| rng.unit_vector())
                .min_by(|&a, &b| crowding(a).total_cmp(&crowding(b)))
                .unwrap_or(Vec3::Y);
            let random_kind = rng
                .weighted_index(kinds.iter().map(|kind| kind.weight))
                .unwrap_or(0);
            let kind = kinds.get(index).copied().unwrap_or(kinds[random_kind]);
            districts.push(District { center, kind });
        }
        Self {
            districts,
            rng,
            height_scale: params.scale().min(1.0),
        }
    }

    /// Returns the index of the district that holds `point`.
    fn index_at(&self, point: Vec3) -> usize {
        let closeness = |index: usize| self.districts[index].center.dot(point);
        (0..self.districts.len())
            .max_by(|&a, &b| closeness(a).total_cmp(&closeness(b)))
            .unwrap_or(0)
    }

    /// Returns the colour of the ground at `point`. Each district is a patchwork of rectangles.
    pub(super) fn ground_material(&self, point: Vec3) -> Material {
        let District { center, kind } = self.districts[self.index_at(point)];
        let (u, v) = center.any_orthonormal_pair();
        // The third coordinate gives each district a pattern of its own.
        let patch = [
            point.dot(u) / PATCH_WIDTH,
            point.dot(v) / PATCH_LENGTH,
            center.x * 1e3,
        ];
        let choice = Noise::new(&self.rng).hash(patch.map(|coordinate| coordinate.floor() as i32));
        kind.ground[(choice * kind.ground.len() as f32) as usize].into()
    }

    /// Adds each district's marker, and scatters its props.
    pub(super) fn populate(&self, surface: &ShellSurface<'_>, builder: &mut SceneBuilder<'_>) {
        let mut rng = self.rng.fork("props", 0);
        let library = PropLibrary::new(builder.theme, self.height_scale, &mut rng);
        let area_km2 = surface.terrain.area_km2() / self.districts.len() as f32;
        for (index, &District { center, kind }) in self.districts.iter().enumerate() {
            let marker_pose = Pose {
                position: surface.ground(center),
                rotation: rng.rotation_with_up(-center),
            };
            builder.add_marker("district", &kind.name, marker_pose);
            let (street_direction, _) = center.any_orthonormal_pair();
            for (&prop, &density) in &kind.props {
                // The random term rounds the count up or down without bias.
                let count = (density * area_km2 + rng.next_f32()) as usize;
                for _ in 0..count {
                    for _ in 0..MAX_PROP_ATTEMPTS {
                        if let Some(ground) = self.sample_ground(index, prop, surface, &mut rng)
                            && library.try_place(prop, ground, street_direction, builder, &mut rng)
                        {
                            break;
                        }
                    }
                }
            }
        }
    }

    /// Draws a position for `prop`. Returns `None` if it is at sea, or outside district `index`.
    fn sample_ground(
        &self,
        index: usize,
        prop: Prop,
        surface: &ShellSurface<'_>,
        rng: &mut Rng,
    ) -> Option<GroundPoint> {
        // Buildings cluster toward the centre, which gives a district a skyline. Other props are uniform.
        let radius_fraction = if prop.is_building() {
            rng.next_f32() * BUILDING_RADIUS_FRACTION
        } else {
            rng.next_f32().sqrt()
        };
        let max_radius = SCATTER_RADIUS / (self.districts.len() as f32).sqrt();
        let offset = unit_circle(rng.next_f32()) * radius_fraction * max_radius;
        let center = self.districts[index].center;
        let (u, v) = center.any_orthonormal_pair();
        let direction = (center + u * offset.x + v * offset.y).normalize();
        if self.index_at(direction) != index || surface.terrain.is_sea(direction) {
            return None;
        }
        Some(GroundPoint {
            position: surface.ground(direction),
            up: -direction,
        })
    }
}
