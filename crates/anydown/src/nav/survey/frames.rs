//! Groups solids into rigid frames. Everything that is still shares frame zero, the world.
//! Each ship, lift or planet that moves has a frame of its own, and is meshed in that.

use glam::Vec3;

use crate::Level;
use crate::collision::SurfaceId;
use crate::space::bvh::Bvh;
use crate::space::{Aabb, Placement, Pose};

/// Two solids move as one if their relative pose is the same this many seconds later.
const RIGIDITY_TEST_DELAYS: [f64; 2] = [0.731, 7.93];
/// Two poses are the same if they move the points a metre round the origin by less than this many metres.
const POSE_TOLERANCE: f32 = 2e-3;
/// That tolerance grows by this fraction of the distance from the world's origin, as rounding does.
const ROUNDING_PER_METRE: f32 = 1e-6;

pub(in crate::nav) const WORLD: u16 = 0;

#[derive(Clone, Debug, Default)]
pub(in crate::nav) struct Frame {
    /// The solid whose own frame this is. The world has none, and nor has a frame that is unused.
    pub(in crate::nav) reference: Option<SurfaceId>,
    pub(in crate::nav) first_tile: usize,
    pub(in crate::nav) tile_count: usize,
    /// The box round the frame's faces.
    pub(in crate::nav) bounds: Option<Aabb>,
    /// The tree over the cells of the frame's tiles.
    pub(super) tree: Bvh,
}

impl Frame {
    pub(in crate::nav) fn placement<'a>(&self, level: &'a Level) -> Option<&'a Placement> {
        level.world.placement(self.reference?)
    }

    #[inline]
    pub(in crate::nav) fn pose(&self, level: &Level, time: f64) -> Pose {
        self.placement(level)
            .map_or(Pose::IDENTITY, |placement| placement.at_time(time).pose)
    }

    /// Calls `visit` with the index of each tile whose cell overlaps `region`.
    #[inline]
    pub(in crate::nav) fn visit_tiles(&self, region: &Aabb, mut visit: impl FnMut(usize)) {
        self.tree.walk(
            |_, bounds| bounds.overlaps(region),
            |index| visit(self.first_tile + index),
        );
    }
}

/// Returns whether `placement` moves, or belongs to a vehicle, which may start to at any time.
pub(super) fn is_mover(level: &Level, placement: &Placement) -> bool {
    !placement.is_still()
        || level
            .scene
            .vehicles
            .iter()
            .any(|vehicle| placement.rides(vehicle.frame()))
}

pub(super) fn relative_pose(frame: &Pose, placement: &Placement, time: f64) -> Pose {
    frame.inverse().then(&placement.at_time(time).pose)
}

/// Returns whether two poses are the same but for rounding, `distance` metres from the world's origin.
pub(super) fn is_same_pose(a: &Pose, b: &Pose, distance: f32) -> bool {
    let tolerance = POSE_TOLERANCE + distance * ROUNDING_PER_METRE;
    [Vec3::ZERO, Vec3::X, Vec3::Y]
        .into_iter()
        .all(|point| a.to_world(point).distance(b.to_world(point)) < tolerance)
}

/// How a mover moves from one time on.
pub(super) struct Trajectory<'a> {
    placement: &'a Placement,
    now: Pose,
    later: [Pose; 2],
}

impl<'a> Trajectory<'a> {
    pub(super) fn new(placement: &'a Placement, time: f64) -> Self {
        Self {
            placement,
            now: placement.at_time(time).pose,
            later: RIGIDITY_TEST_DELAYS.map(|delay| placement.at_time(time + delay).pose),
        }
    }

    pub(super) fn is_rigid_with(&self, other: &Self, level: &Level) -> bool {
        let relative = self.now.inverse().then(&other.now);
        let stays = |(own, others): (&Pose, &Pose)| {
            is_same_pose(&own.then(&relative), others, others.position.length())
        };
        // Two vehicles that are parked have the same motion for now.
        let share_vehicle = || {
            let mut frames = level.scene.vehicles.iter().map(|vehicle| vehicle.frame());
            frames.all(|frame| self.placement.rides(frame) == other.placement.rides(frame))
        };
        self.later.iter().zip(&other.later).all(stays) && share_vehicle()
    }
}
