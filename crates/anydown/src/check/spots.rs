//! The points at which a level is checked.

use glam::Vec3;
use rayon::prelude::*;

use super::{Site, WEIGHTLESS};
use crate::scene::Solid;
use crate::shape::Shape;
use crate::shape::triangle::{Triangle, area_vector};
use crate::space::{Aabb, turn};

/// Metres between points on the ground, and the fewest and most points that there may be for that to hold.
const SPACING: (f32, f32, f32) = (0.5, 4000.0, 200_000.0);
/// The most that there are, whatever spacing is asked for.
const MOST: f32 = 5e6;
const IN_THE_AIR: u32 = 4096;

/// A place on a solid with room for the foot of a character beside it.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) solid: usize,
    pub(super) point: Vec3,
    pub(super) normal: Vec3,
    /// The middle of that room, and the gravity there.
    pub(super) foot: Vec3,
    pub(super) gravity: Vec3,
}

impl Spot {
    /// Degrees between its normal and up; none if there is no up.
    pub(super) fn slope(&self) -> Option<f32> {
        (self.gravity.length() > WEIGHTLESS).then(|| turn::angle(self.normal, -self.gravity).to_degrees())
    }
}

/// Points, and the metres between neighbours.
pub(super) struct Spread<T> {
    pub(super) all: Vec<T>,
    pub(super) spacing: f32,
}

impl Site<'_> {
    /// In the world. A plane gives as much of itself as is near everything else.
    fn triangles(&self, solid: &Solid) -> Vec<Triangle> {
        let pose = solid.placement.at_time(self.check.time).pose;
        let local: Vec<Triangle> = match solid.shape {
            _ if !solid.collides => Vec::new(),
            Shape::Plane => {
                let extent = self.level.scene.extent(self.check.time);
                let (middle, half) =
                    (pose.to_local(extent.center()).with_y(0.0), extent.size().max_element() * 0.5);
                let [a, b, c, d] = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
                    .map(|(x, z)| middle + Vec3::new(x, 0.0, z) * half);
                vec![[a, b, c], [a, c, d]]
            }
            _ => solid
                .surface()
                .iter()
                .flat_map(|mesh| {
                    mesh.triangles.iter().map(|face| face.map(|corner| mesh.positions[corner as usize]))
                })
                .collect(),
        };
        local.into_iter().map(|corners| corners.map(|corner| pose.to_world(corner))).collect()
    }

    pub(super) fn ground(&self) -> Spread<Spot> {
        let area = |triangle: &Triangle| f64::from(area_vector(triangle).length()) * 0.5;
        let surfaces: Vec<Vec<Triangle>> =
            self.level.scene.solids.par_iter().map(|solid| self.triangles(solid)).collect();
        let whole = surfaces.iter().flatten().map(area).sum::<f64>() as f32;
        let giving = |points: f32| (whole / points).sqrt();
        let spacing = self
            .check
            .spacing
            .unwrap_or(SPACING.0.min(giving(SPACING.1)).max(giving(SPACING.2)))
            .max(giving(MOST))
            .max(1e-3);
        let (mut places, square) = (Vec::new(), Aabb::new(Vec3::ZERO, Vec3::ONE));
        for (solid, triangles) in surfaces.iter().enumerate() {
            let mut owed = 0.5;
            for triangle @ &[a, b, c] in triangles {
                owed += area(triangle) / f64::from(spacing * spacing);
                for _ in 0..owed as u32 {
                    let Vec3 { x, y, .. } = square.spread(places.len() as u32);
                    let (x, y) = if x + y > 1.0 { (1.0 - x, 1.0 - y) } else { (x, y) };
                    places.push((
                        solid,
                        a + (b - a) * x + (c - a) * y,
                        area_vector(triangle).normalize_or_zero(),
                    ));
                }
                owed = owed.fract();
            }
        }
        let radius = self.check.settings.radius;
        let with_room = |(solid, point, normal): (usize, Vec3, Vec3)| {
            // A model's faces may have been given the wrong way round.
            let sides = if matches!(self.level.scene.solids[solid].shape, Shape::Mesh(_)) { 2 } else { 1 };
            let spots = [normal, -normal].map(|normal| Spot {
                solid,
                point,
                normal,
                foot: point + normal * (radius + 0.05),
                gravity: Vec3::ZERO,
            });
            spots.into_iter().take(sides).find(|spot| self.has_room(spot.foot, radius))
        };
        let mut all: Vec<Spot> = places.into_par_iter().filter_map(with_room).collect();
        let gravity = self.gravity(&Vec::from_iter(all.iter().map(|spot| spot.foot)));
        all.iter_mut().zip(gravity).for_each(|(spot, gravity)| spot.gravity = gravity);
        Spread { all, spacing }
    }

    pub(super) fn air(&self) -> Spread<Vec3> {
        let extent = self.level.scene.extent(self.check.time);
        let all = (0..IN_THE_AIR)
            .into_par_iter()
            .map(|index| extent.spread(index))
            .filter(|&point| self.has_room(point, self.check.settings.radius));
        Spread {
            all: all.collect(),
            spacing: libm::cbrtf(extent.size().element_product() / IN_THE_AIR as f32),
        }
    }
}
