//! The points at which a level is checked.

use std::collections::BTreeSet;

use glam::Vec3;
use rayon::prelude::*;

use super::{Site, WEIGHTLESS};
use crate::invalid::{Checked, Invalid};
use crate::scene::Solid;
use crate::shape::Shape;
use crate::shape::triangle::{Triangle, area_vector};
use crate::space::{Aabb, turn};

/// Metres between points on the ground, and the fewest and most points that there may be for that to hold.
const SPACING: (f32, f32, f32) = (0.5, 4000.0, 200_000.0);
/// The most points on the ground that a spacing may ask for.
const MAX_POINTS: f32 = 5e6;
/// The least spacing in metres.
const MIN_SPACING: f32 = 1e-3;
/// The fewest points on a source's own ground, so that a small planet in a large level is still checked.
const MIN_POINTS_ON_SOURCE: f32 = 64.0;
const IN_THE_AIR: u32 = 4096;

/// A point on a solid's surface, which may have no room beside it. The fields are those of [`Spot`].
struct Place {
    solid: usize,
    point: Vec3,
    normal: Vec3,
    spacing: f32,
}

/// A place on a solid with room for the foot of a character beside it.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) solid: usize,
    pub(super) point: Vec3,
    pub(super) normal: Vec3,
    /// The middle of that room, and the gravity there.
    pub(super) foot: Vec3,
    pub(super) gravity: Vec3,
    /// Metres between it and its neighbours on the same solid.
    pub(super) spacing: f32,
}

impl Spot {
    /// Degrees between its normal and up; none if there is no up.
    pub(super) fn slope(&self) -> Option<f32> {
        (self.gravity.length() > WEIGHTLESS)
            .then(|| turn::angle(self.normal, -self.gravity).to_degrees())
    }
}

/// Points, and the metres between neighbours.
pub(super) struct Spread<T> {
    pub(super) all: Vec<T>,
    pub(super) spacing: f32,
}

/// Refuses a `spacing` in metres that gives too many points on `area` square metres of ground, or none.
fn check_spacing(spacing: f32, area: f32) -> Checked {
    let least = (area / MAX_POINTS).sqrt().max(MIN_SPACING);
    let most = area.sqrt().max(least);
    if spacing < least {
        let cause = format!(
            "`spacing` is {spacing} m on {area:.0} m² of ground, and a check takes at most {MAX_POINTS} points, at least {MIN_SPACING} m apart"
        );
        // Rounded up to the millimetre, in `f64` so that the number that is shown is not below `least`.
        let fitting = (f64::from(least) * 1000.0).ceil() / 1000.0;
        return Err(Invalid::new(
            "spacing",
            cause,
            format!("give {fitting} or more"),
        ));
    }
    if area > 0.0 && spacing > most {
        let cause =
            format!("`spacing` is {spacing} m, which leaves no point on {area:.0} m² of ground");
        return Err(Invalid::new(
            "spacing",
            cause,
            "give a smaller one, or leave it out",
        ));
    }
    Ok(())
}

impl Site<'_> {
    /// In the world. A plane gives as much of itself as is near everything else.
    fn triangles(&self, solid: &Solid) -> Vec<Triangle> {
        let pose = solid.placement.at_time(self.check.time).pose;
        let local: Vec<Triangle> = match solid.shape {
            _ if !solid.collides => Vec::new(),
            Shape::Plane => {
                let extent = self.level.scene.shape_extent(self.check.time);
                let (middle, half) = (
                    pose.to_local(extent.center()).with_y(0.0),
                    extent.size().max_element() * 0.5,
                );
                let [a, b, c, d] = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
                    .map(|(x, z)| middle + Vec3::new(x, 0.0, z) * half);
                vec![[a, b, c], [a, c, d]]
            }
            _ => solid
                .surface()
                .iter()
                .flat_map(|mesh| {
                    mesh.triangles
                        .iter()
                        .map(|face| face.map(|corner| mesh.positions[corner as usize]))
                })
                .collect(),
        };
        local
            .into_iter()
            .map(|corners| corners.map(|corner| pose.to_world(corner)))
            .collect()
    }

    pub(super) fn ground(&self) -> Result<Spread<Spot>, Invalid> {
        let area = |triangle: &Triangle| f64::from(area_vector(triangle).length()) * 0.5;
        let surfaces: Vec<Vec<Triangle>> = self
            .level
            .scene
            .solids
            .par_iter()
            .map(|solid| self.triangles(solid))
            .collect();
        let whole = surfaces.iter().flatten().map(area).sum::<f64>() as f32;
        let giving = |points: f32| (whole / points).sqrt();
        let spacing = match self.check.spacing {
            Some(spacing) => check_spacing(spacing, whole).map(|()| spacing)?,
            None => SPACING
                .0
                .min(giving(SPACING.1))
                .max(giving(SPACING.2))
                .max(MIN_SPACING),
        };
        let sources =
            BTreeSet::from_iter(self.level.field.sources().map(|(_, source)| &source.name));
        let (mut places, square) = (Vec::new(), Aabb::new(Vec3::ZERO, Vec3::ONE));
        for (solid, triangles) in surfaces.iter().enumerate() {
            let mut spacing = spacing;
            if sources.contains(&self.level.scene.solids[solid].name) {
                let own_area = triangles.iter().map(area).sum::<f64>() as f32;
                spacing = spacing
                    .min((own_area / MIN_POINTS_ON_SOURCE).sqrt())
                    .max(MIN_SPACING);
            }
            let mut owed = 0.5;
            for triangle @ &[a, b, c] in triangles {
                owed += area(triangle) / f64::from(spacing * spacing);
                for _ in 0..owed as u32 {
                    let Vec3 { x, y, .. } = square.spread(places.len() as u32);
                    let (x, y) = if x + y > 1.0 {
                        (1.0 - x, 1.0 - y)
                    } else {
                        (x, y)
                    };
                    let point = a + (b - a) * x + (c - a) * y;
                    let normal = area_vector(triangle).normalize_or_zero();
                    places.push(Place {
                        solid,
                        point,
                        normal,
                        spacing,
                    });
                }
                owed = owed.fract();
            }
        }
        let radius = self.check.settings.radius;
        let with_room = |Place {
                             solid,
                             point,
                             normal,
                             spacing,
                         }| {
            // A model's faces may have been given the wrong way round.
            let sides = if matches!(self.level.scene.solids[solid].shape, Shape::Mesh(_)) {
                2
            } else {
                1
            };
            let spots = [normal, -normal].map(|normal| Spot {
                solid,
                point,
                normal,
                foot: point + normal * (radius + 0.05),
                gravity: Vec3::ZERO,
                spacing,
            });
            spots
                .into_iter()
                .take(sides)
                .find(|spot| self.has_room(spot.foot, radius))
        };
        let mut all: Vec<Spot> = places.into_par_iter().filter_map(with_room).collect();
        let gravity = self.gravity(&Vec::from_iter(all.iter().map(|spot| spot.foot)));
        all.iter_mut()
            .zip(gravity)
            .for_each(|(spot, gravity)| spot.gravity = gravity);
        Ok(Spread { all, spacing })
    }

    pub(super) fn air(&self) -> Spread<Vec3> {
        let extent = self.level.scene.shape_extent(self.check.time);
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
