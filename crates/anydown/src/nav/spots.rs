//! Spatial queries for a game's AI: reachable points, line of sight, cover, and landing prediction.
//!
//! Reachability comes from a flood fill over regions, and line of sight from raycasts.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::ends::End;
use super::graph::Id;
use super::survey::{Node, Survey};
use super::{Move, Navigation, Request};
use crate::Level;
use crate::collision::{Collision, Ray};
use crate::motion::{Character, Input, Settings, Walker};
use crate::space::Aabb;

/// Seconds for which a fall is followed, and the length of each tick of it.
const FALL: (f32, f64) = (12.0, 1.0 / 30.0);

/// Each of these queries takes the agent, its position (`from`) and the time from `request`, and
/// searches round `request.to`.
///
/// A *spot* is a node on a surface, or any node if the agent flies.
impl Navigation {
    /// The spots within `radius` of `request.to` that can be reached, nearest first.
    fn spots(
        &self,
        level: &Level,
        request: &Request,
        radii: impl IntoIterator<Item = f32>,
    ) -> Option<Vec<Node>> {
        let atlas = self
            .atlas(request.agent)
            .filter(|_| request.to.is_finite())?;
        let start = End::new(
            request.from,
            &Survey::new(level, request.time),
            &self.graph,
            atlas,
        )?;
        let mut open = Vec::from_iter(
            start
                .links
                .iter()
                .filter_map(|&(id, _)| atlas.region_of(id)),
        );
        let mut reached = FxHashSet::from_iter(open.iter().copied());
        while let Some(region) = open.pop() {
            open.extend(
                atlas
                    .region(region)
                    .next
                    .iter()
                    .filter(|&&next| reached.insert(next)),
            );
        }
        let is_spot = |id: Id, node: &Node| {
            (node.is_surface() || atlas.agent.has(Move::Fly))
                && atlas
                    .region_of(id)
                    .is_some_and(|region| reached.contains(&region))
        };
        radii.into_iter().find_map(|radius| {
            let mut spots = Vec::new();
            self.graph
                .nodes_in(&Aabb::around([request.to]).grown(radius), |id, _| {
                    let node = self.graph.node(id);
                    spots.extend(
                        (node.point.distance(request.to) <= radius && is_spot(id, node))
                            .then_some(*node),
                    );
                });
            spots.sort_by(|a, b| {
                a.point
                    .distance(request.to)
                    .total_cmp(&b.point.distance(request.to))
            });
            Some(spots).filter(|spots| !spots.is_empty())
        })
    }

    /// Returns the reachable spot that is nearest to `request.to`, to within a voxel.
    pub fn nearest_reachable(&self, level: &Level, request: &Request) -> Option<Vec3> {
        let farthest = self.bounds().distance(request.to) + self.bounds().size().length();
        let radii = std::iter::successors(Some(4.0), |&radius: &f32| {
            (radius < farthest).then_some(radius * 3.0)
        });
        Some(self.spots(level, request, radii)?[0].point)
    }

    /// Returns a random reachable spot within `radius` metres of `request.to`.
    ///
    /// Pass any number from your own random number generator as `roll`. The same number always
    /// picks the same spot.
    pub fn random_reachable(
        &self,
        level: &Level,
        request: &Request,
        radius: f32,
        roll: u64,
    ) -> Option<Vec3> {
        let spots = self.spots(level, request, [radius])?;
        Some(spots[(roll.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize % spots.len()].point)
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
        let (mut spots, height) = (
            self.spots(level, request, [radius])?,
            self.agent(request.agent)?.settings.eye_height(),
        );
        spots.sort_by(|a, b| {
            a.point
                .distance(request.from)
                .total_cmp(&b.point.distance(request.from))
        });
        let is_in_sight = |eyes: Vec3| {
            level
                .world
                .cast(
                    &Ray::new(eyes, request.to - eyes, eyes.distance(request.to) - 0.05),
                    request.time,
                )
                .is_none()
        };
        spots
            .into_iter()
            .find(|spot| is_in_sight(spot.point + spot.normal * height) == sees)
            .map(|spot| spot.point)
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
    let landing = Walker::new(*settings).ok()?.predict_landing(
        target,
        &Input::default(),
        &level.surroundings(time, FALL.1),
        FALL.0,
    );
    landing.map(|landing| landing.position)
}
