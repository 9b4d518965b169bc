//! Spatial queries for a game's AI: reachable points, line of sight, cover, and landing prediction.
//!
//! Reachability comes from a flood fill over regions, and line of sight from raycasts.

use glam::Vec3;

use crate::Level;
use crate::collision::{Collision, Ray};
use crate::motion::{Character, Input, Settings, Walker};
use crate::nav::geometry::{Corners, convex};
use crate::nav::links::inner_points;
use crate::nav::mesh::{Location, PolygonId, PolygonRef, Reach};
use crate::nav::search::{Context, End};
use crate::nav::survey::WORLD;
use crate::nav::{Move, Navigation, Request};
use crate::space::Aabb;

/// A fall is followed for this many seconds, in ticks of this length.
const MAX_FALL_SECONDS: f32 = 12.0;
const FALL_TICK: f64 = 1.0 / 30.0;
/// Spots for cover or for a view are tried this many radii apart.
const SPOT_SPACING_RADII: f32 = 6.0;
/// A flyer's spots are this many radii off a surface.
const FLYER_LIFT_RADII: f32 = 1.0;
/// A random point is drawn this many times before the nearest reachable one is taken instead.
const MAX_DRAWS: u32 = 64;
/// A line of sight stops this many metres short of its target, which may be on a surface.
const SIGHT_MARGIN: f32 = 0.05;

/// What an agent can reach from where it is.
pub(in crate::nav) struct Reachable<'a> {
    context: &'a Context<'a>,
    regions: Reach<'a>,
    frame: u16,
    /// The islands of an agent that steers.
    islands: Vec<u32>,
}

impl Reachable<'_> {
    pub(in crate::nav) fn contains(&self, id: PolygonId) -> bool {
        // The air does not know which parts of a mover are open to it, so all count as open.
        self.regions.contains(id)
            || (self.context.air.is_some() && self.context.mesh.tile(id).frame != self.frame)
    }
}

/// The part of a polygon that is near a point.
struct Patch {
    id: PolygonId,
    corners: Corners<Vec3>,
}

impl<'a> Context<'a> {
    pub(in crate::nav) fn reachable(&'a self, start: &End) -> Option<Reachable<'a>> {
        let all = self.islands();
        let location = start.location();
        let frame = location.map_or(WORLD, |location| self.mesh.frame_of(&location));
        let Some(air) = self.air else {
            return Some(Reachable {
                context: self,
                regions: all.flood(self.mesh, location?.polygon),
                frame,
                islands: Vec::new(),
            });
        };
        let near = air
            .leaves_near(self.position(start), 0.0)
            .into_iter()
            .take_while(|(gap, _)| *gap <= 0.0);
        let of_air = near.map(|(_, voxel)| all.of_air(air.part_of(voxel)));
        let islands = Vec::from_iter(
            of_air.chain(location.map(|location| all.of_polygon(self.mesh, location.polygon))),
        );
        Some(Reachable {
            context: self,
            regions: all.whole(self.mesh, &islands),
            frame,
            islands,
        })
    }

    /// Returns the reachable location that is nearest to the request's goal.
    pub(in crate::nav) fn nearest_reachable(&'a self, start: &End) -> Option<Location> {
        let reachable = self.reachable(start)?;
        self.nearest_location(self.request.to, |id, _| reachable.contains(id))
    }

    /// Returns the reachable parts of the mesh that are in the cube of this radius round the request's goal.
    fn patches(&self, reachable: &Reachable<'_>, radius: f32) -> Vec<Patch> {
        let mut patches = Vec::new();
        for (index, frame) in (0..).zip(&self.probe.survey.frames) {
            let region =
                Aabb::around([self.probe.convert(self.request.to, WORLD, index)]).grown(radius);
            frame.visit_tiles(&region, |tile| {
                self.mesh.tiles[tile].visit_near(&region, |polygon_index| {
                    let id = PolygonId {
                        tile: tile as u16,
                        index: polygon_index,
                    };
                    let polygon = self.mesh.polygon(id);
                    let corners = convex::clip_to_box(polygon.corners, &region);
                    if corners.len() >= 3
                        && reachable.contains(id)
                        && self.pace(&polygon).is_finite()
                    {
                        patches.push(Patch { id, corners });
                    }
                });
            });
        }
        patches
    }

    /// Returns the spot at a location, and the direction in which the agent stands there.
    fn spot(&self, location: Location) -> (Vec3, Vec3) {
        let axis = self
            .probe
            .frame_pose(self.mesh.frame_of(&location))
            .rotation
            * self.mesh.polygon(location.polygon).axis;
        let lift = if self.agent.has(Move::Fly) {
            self.mesh.dimensions.radius * FLYER_LIFT_RADII
        } else {
            0.0
        };
        (
            self.mesh
                .to_world(&self.probe, &self.mesh.grounded(&self.probe, location))
                + axis * lift,
            axis,
        )
    }

    /// Returns the centres of the voxels that a flyer can reach within `radius` metres of the request's goal.
    fn spots_in_air(&self, reachable: &Reachable<'_>, radius: f32) -> Vec<Vec3> {
        let mut spots = Vec::new();
        if let Some(air) = self.air.filter(|_| self.agent.has(Move::Fly)) {
            air.visit_open(
                &Aabb::around([self.request.to]).grown(radius),
                |index, voxel| {
                    if voxel.center.distance(self.request.to) <= radius
                        && voxel.clearance > self.mesh.dimensions.radius
                        && reachable
                            .islands
                            .contains(&self.islands().of_air(air.part_of(index)))
                    {
                        spots.push(voxel.center);
                    }
                },
            );
        }
        spots
    }
}

/// Returns the next number from 0 to 1 of a SplitMix64 sequence.
fn next_fraction(state: &mut u64) -> f32 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mut bits = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// Each of these queries takes the agent, its position (`from`), the time and the forbidden areas
/// from `request`, and searches round `request.to`.
///
/// A *spot* is a point of the agent's mesh. For a flyer it is just off that, or in the open air.
impl Navigation {
    /// Returns the reachable spot that is nearest to `request.to`.
    pub fn nearest_reachable(&self, level: &Level, request: &Request) -> Option<Vec3> {
        let context = Context::new(self, level, request)?;
        let start = context.end(request.from).ok()?;
        if context.agent.has(Move::Fly)
            && let Ok(End::Air { point, landing, .. }) = context.end(request.to)
            && context.reachable(&start).is_some_and(|reachable| {
                landing.is_none_or(|landing| reachable.contains(landing.polygon))
            })
        {
            return Some(point);
        }
        Some(context.spot(context.nearest_reachable(&start)?).0)
    }

    /// Returns a random reachable spot within `radius` metres of `request.to`. On a surface, equal
    /// areas are equally likely.
    ///
    /// Pass any number from your own random number generator as `roll`. The same number always
    /// picks the same spot.
    pub fn random_reachable(
        &self,
        level: &Level,
        request: &Request,
        radius: f32,
        mut roll: u64,
    ) -> Option<Vec3> {
        let context = Context::new(self, level, request).filter(|_| request.to.is_finite())?;
        let reachable = context.reachable(&context.end(request.from).ok()?)?;
        let in_air = context.spots_in_air(&reachable, radius);
        if !in_air.is_empty() {
            return Some(
                in_air[(next_fraction(&mut roll) * in_air.len() as f32) as usize % in_air.len()],
            );
        }
        let mut triangles = Vec::new();
        let mut total_area = 0.0;
        for patch in context.patches(&reachable, radius) {
            for pair in patch.corners[1..].windows(2) {
                let corners = [patch.corners[0], pair[0], pair[1]];
                total_area += convex::area_vector(&corners).length();
                triangles.push((total_area, patch.id, corners));
            }
        }
        let is_in_range = |spot: &Vec3| spot.distance(request.to) <= radius;
        let draw = |_| {
            let chosen_area = next_fraction(&mut roll) * total_area;
            let &(_, polygon, [a, b, c]) =
                triangles.get(triangles.partition_point(|(area, ..)| *area < chosen_area))?;
            let outward = next_fraction(&mut roll).sqrt();
            let point = a.lerp(b.lerp(c, next_fraction(&mut roll)), outward);
            Some(context.spot(Location { polygon, point }).0).filter(is_in_range)
        };
        (0..MAX_DRAWS)
            .find_map(draw)
            .or_else(|| self.nearest_reachable(level, request).filter(is_in_range))
    }

    /// Returns the reachable spot nearest to the agent, within `radius` metres of `request.to`,
    /// from which the agent's eyes would have line of sight to that point.
    pub fn vantage(&self, level: &Level, request: &Request, radius: f32) -> Option<Vec3> {
        self.by_sight(level, request, radius, true)
    }

    /// Returns the reachable spot nearest to the agent, within `radius` metres of `request.to`,
    /// from which the agent's eyes would have no line of sight to that point.
    pub fn cover(&self, level: &Level, request: &Request, radius: f32) -> Option<Vec3> {
        self.by_sight(level, request, radius, false)
    }

    fn by_sight(&self, level: &Level, request: &Request, radius: f32, sees: bool) -> Option<Vec3> {
        let context = Context::new(self, level, request).filter(|_| request.to.is_finite())?;
        let reachable = context.reachable(&context.end(request.from).ok()?)?;
        let settings = &context.agent.settings;
        let mut candidates = Vec::from_iter(
            context
                .spots_in_air(&reachable, radius)
                .into_iter()
                .map(|point| (point, None)),
        );
        for Patch { id, corners } in context.patches(&reachable, radius) {
            let part = PolygonRef {
                corners: &corners,
                ..context.mesh.polygon(id)
            };
            for point in inner_points(&part, settings.radius * SPOT_SPACING_RADII) {
                let location = Location { polygon: id, point };
                candidates.push((
                    context.mesh.to_world(&context.probe, &location),
                    Some(location),
                ));
            }
        }
        candidates.retain(|(point, _)| point.distance(request.to) <= radius);
        candidates.sort_by(|a, b| {
            a.0.distance_squared(request.from)
                .total_cmp(&b.0.distance_squared(request.from))
        });
        candidates.into_iter().find_map(|(point, location)| {
            let (spot, axis) =
                location.map_or((point, Vec3::ZERO), |location| context.spot(location));
            let eyes = spot + axis * settings.eye_height();
            let sight = Ray::new(
                eyes,
                request.to - eyes,
                eyes.distance(request.to) - SIGHT_MARGIN,
            );
            (level.world.cast(&sight, request.time).is_none() == sees).then_some(spot)
        })
    }
}

/// Predicts where the feet of `target`, a character with these `settings`, will next be on the
/// ground.
///
/// The prediction assumes that it stops steering, and keeps whatever power it is using. Returns
/// `None` if it would not land within twelve seconds.
pub fn landing_spot(
    level: &Level,
    target: &Character,
    settings: &Settings,
    time: f64,
) -> Option<Vec3> {
    if target.ground.is_some() {
        return Some(target.position);
    }
    let surroundings = level.surroundings(time, FALL_TICK);
    let landing = Walker::new(*settings).ok()?.predict_landing(
        target,
        &Input::default(),
        &surroundings,
        MAX_FALL_SECONDS,
    )?;
    Some(landing.position)
}
