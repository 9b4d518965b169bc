//! Tracks the polygon that a character stands on, and casts rays along the mesh from there.

use glam::Vec3;

use super::Situation;
use crate::nav::follow::pilot::across;
use crate::nav::mesh::{Gait, Location, NavMesh, PolygonRef, Terrain};
use crate::nav::probe::Probe;
use crate::nav::{AgentId, Move, Step};
use crate::space::Pose;

/// The following lengths are in radii. A character may stand this far off the mesh.
const REACH_RADII: f32 = 2.5;
/// It is located afresh if it has moved this far since it was last tracked.
const MAX_TRACKED_RADII: f32 = 16.0;
/// One that is off the mesh is too, if it has moved this far along the border past its polygon.
const MAX_SLIP_RADII: f32 = 0.1;
/// A point is in sight if a ray gets this near to it. It is often a corner, which the ray grazes.
const SIGHT_RADII: f32 = 0.5;
/// The least cosine between a character's up and the axis of its polygon.
const MIN_COSINE: f32 = 0.5;

/// A location, and the mesh in which its polygon's id is valid.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav::follow) struct Tracked {
    location: Location,
    agent: AgentId,
    revision: u64,
}

/// The border that a ray has met.
pub(super) struct Border {
    /// The offset from the ray's start to its end.
    pub(super) offset: Vec3,
    /// The unit normal that points back.
    pub(super) normal: Vec3,
}

/// Returns the gait in which `step` is made.
pub(in crate::nav::follow) fn gait_of(step: &Step) -> Gait {
    match step.kind {
        Move::Crouch => Gait::Crouch,
        Move::Swim => Gait::Swim,
        _ if step.is_held => Gait::Walk,
        _ => Gait::Cling,
    }
}

/// Where a character stands on its mesh in this tick.
#[derive(Clone, Copy)]
pub(super) struct Foothold {
    pub(super) tracked: Tracked,
    /// The pose of the polygon's frame.
    pose: Pose,
    /// The offset along the ground from the mesh to the feet. It is zero on the mesh.
    pub(super) outside: Vec3,
}

impl Foothold {
    /// Finds the character's polygon, by a raycast from its last one if that gets there.
    pub(super) fn find(situation: &Situation<'_>) -> Option<Self> {
        let Situation {
            navigation,
            level,
            mesh,
            agent_id: agent,
            character,
            around,
            last,
            ..
        } = *situation;
        let time = around.time;
        let probe = Probe::new(level, &navigation.survey, time, mesh.dimensions.blockers);
        let at = |location: Location, pose: Pose| {
            let axis = mesh.polygon(location.polygon).axis;
            let outside = across(pose.to_local(character.position) - location.point, axis);
            Self {
                tracked: Tracked {
                    location,
                    agent,
                    revision: navigation.revision,
                },
                pose,
                outside: pose.rotation * outside,
            }
        };
        let is_upright = |polygon: &PolygonRef<'_>, pose: &Pose| {
            (pose.rotation * polygon.axis).dot(character.up) > MIN_COSINE
        };
        if let Some(last) = last
            && last.agent == agent
            && last.revision == navigation.revision
        {
            let pose = probe.frame_pose(mesh.frame_of(&last.location));
            if let Some(location) = walk_to(mesh, last.location, pose.to_local(character.position))
                && is_upright(&mesh.polygon(location.polygon), &pose)
            {
                return Some(at(location, pose));
            }
        }
        let (location, _) = mesh.nearest_anywhere(
            &probe,
            character.position,
            mesh.dimensions.radius * REACH_RADII,
            |id, polygon| is_upright(polygon, &probe.frame_pose(mesh.tile(id).frame)),
        )?;
        Some(at(location, probe.frame_pose(mesh.frame_of(&location))))
    }
}

/// The mesh round a foothold.
pub(in crate::nav::follow) struct Vicinity<'a> {
    pub(super) foothold: &'a Foothold,
    pub(super) mesh: &'a NavMesh,
    /// A bit for each type of area that the follower must not enter.
    pub(super) forbidden_areas: u32,
}

impl Vicinity<'_> {
    fn terrain(&self) -> Terrain {
        self.mesh
            .polygon(self.foothold.tracked.location.polygon)
            .terrain
    }

    /// Returns whether a follower that is making a step in `gait` may go onto `next`.
    fn may_enter(&self, next: Terrain, gait: Gait) -> bool {
        let own = self.terrain();
        [Gait::Walk, own.gait, gait].contains(&next.gait)
            && next.areas & self.forbidden_areas & !own.areas == 0
    }

    /// Returns the border that a straight walk by `offset` meets, if any.
    pub(super) fn cast(&self, offset: Vec3, gait: Gait) -> Option<Border> {
        let start = self.foothold.tracked.location;
        let target = start.point + self.foothold.pose.rotation.conjugate() * offset;
        let end = self.mesh.raycast(start, target, |crossing, _| {
            self.may_enter(self.mesh.polygon(crossing.portal.to).terrain, gait)
        });
        end.wall_normal.map(|normal| Border {
            offset: self.foothold.pose.rotation * (end.location.point - start.point),
            normal: self.foothold.pose.rotation * normal,
        })
    }

    /// Returns whether a straight walk gets to the end of `step`.
    pub(in crate::nav::follow) fn can_walk_to(&self, step: &Step) -> bool {
        self.reaches(step, |next| self.may_enter(next, gait_of(step)))
    }

    /// Returns whether one does that stays on the same terrain, and so costs no more for each metre.
    pub(in crate::nav::follow) fn has_shortcut_to(&self, step: &Step) -> bool {
        let own = self.terrain();
        own.gait == gait_of(step) && self.reaches(step, |next| next == own)
    }

    fn reaches(&self, step: &Step, may_enter: impl Fn(Terrain) -> bool) -> bool {
        let target = self.foothold.pose.to_local(step.position);
        let end = self
            .mesh
            .raycast(self.foothold.tracked.location, target, |crossing, _| {
                may_enter(self.mesh.polygon(crossing.portal.to).terrain)
            })
            .location;
        let axis = self.mesh.polygon(end.polygon).axis;
        across(target - end.point, axis).length() < self.mesh.dimensions.radius * SIGHT_RADII
            && is_level_with(self.mesh, end, target)
    }
}

/// Returns whether `point` is on the storey of `location`.
fn is_level_with(mesh: &NavMesh, location: Location, point: Vec3) -> bool {
    let polygon = mesh.polygon(location.polygon);
    let dimensions = &mesh.dimensions;
    (point - location.point).dot(polygon.axis).abs()
        < polygon.thickness * 2.0 + dimensions.step_height + dimensions.radius
}

/// Returns the location of `feet`, if a straight walk from `last` gets there or to the border beside them.
fn walk_to(mesh: &NavMesh, last: Location, feet: Vec3) -> Option<Location> {
    let radius = mesh.dimensions.radius;
    if !last.point.abs_diff_eq(feet, radius * MAX_TRACKED_RADII) {
        return None;
    }
    let end = mesh.raycast(last, feet, |_, _| true);
    let mut location = end.location;
    if let Some(normal) = end.wall_normal {
        let polygon = mesh.polygon(location.polygon);
        location.point = polygon.closest_point(feet);
        let outside = across(feet - location.point, polygon.axis);
        if outside.length() > radius || across(outside, normal).length() > radius * MAX_SLIP_RADII {
            return None;
        }
    }
    is_level_with(mesh, location, feet).then_some(location)
}
