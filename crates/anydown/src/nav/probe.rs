//! Queries of a level's collision and gravity at one time, in the coordinates of one frame.

use glam::Vec3;

use super::survey::{Owner, Survey, WORLD};
use crate::Level;
use crate::collision::{Capsule, Collision, Groups, Hit, Ray, SurfaceId};
use crate::field::{Query, Sample};
use crate::shape::Distance;
use crate::space::Pose;

/// Which solids and obstacles stand in an agent's way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Blockers {
    pub(super) ignores: Groups,
    /// The agent pushes aside a loose body that is lighter than this, in kilograms.
    pub(super) min_mass: f32,
}

impl Blockers {
    #[inline]
    pub(super) fn includes(&self, survey: &Survey, owner: Owner) -> bool {
        let is_heavy = match owner {
            Owner::Solid(_) => true,
            Owner::Obstacle(index) => survey.obstacles.mass(index) >= self.min_mass,
        };
        is_heavy
            && survey
                .record(owner)
                .is_none_or(|record| !self.ignores.intersects(record.groups))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    pub(super) level: &'a Level,
    pub(super) survey: &'a Survey,
    pub(super) time: f64,
    pub(super) blockers: Blockers,
    /// The pose of the frame in which points and directions are given.
    pub(super) pose: Pose,
    scope: Scope,
}

/// The frames whose solids count.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    All,
    Only(u16),
    Except(u16),
}

impl<'a> Probe<'a> {
    /// Creates a probe of everything, in world coordinates.
    pub(super) fn new(level: &'a Level, survey: &'a Survey, time: f64, blockers: Blockers) -> Self {
        Self {
            level,
            survey,
            time,
            blockers,
            pose: Pose::IDENTITY,
            scope: Scope::All,
        }
    }

    /// Returns a probe of only the solids of `frame`, in that frame's coordinates.
    pub(super) fn within(&self, frame: u16) -> Self {
        Self {
            pose: self.frame_pose(frame),
            scope: Scope::Only(frame),
            ..*self
        }
    }

    /// Returns a probe of all but the solids of `frame`.
    pub(super) fn without(&self, frame: u16) -> Self {
        Self {
            scope: Scope::Except(frame),
            ..*self
        }
    }

    #[inline]
    pub(super) fn frame_pose(&self, frame: u16) -> Pose {
        self.survey.frame(frame).pose(self.level, self.time)
    }

    /// Converts a point from the coordinates of one frame to those of another.
    #[inline]
    pub(super) fn convert(&self, point: Vec3, from: u16, to: u16) -> Vec3 {
        if from == to {
            return point;
        }
        self.frame_pose(to)
            .to_local(self.frame_pose(from).to_world(point))
    }

    /// Returns the frame that a solid of the level belongs to.
    pub(super) fn frame_of(&self, solid: SurfaceId) -> u16 {
        self.survey
            .record(Owner::Solid(solid.index()))
            .map_or(WORLD, |record| record.frame)
    }

    #[inline]
    fn includes(&self, owner: Owner) -> bool {
        let frame = || self.survey.record(owner).map(|record| record.frame);
        let is_in_scope = match self.scope {
            Scope::All => true,
            Scope::Only(only) => frame() == Some(only),
            Scope::Except(except) => frame() != Some(except),
        };
        is_in_scope && self.blockers.includes(self.survey, owner)
    }

    fn includes_solid(&self, id: SurfaceId) -> bool {
        self.includes(Owner::Solid(id.index()))
    }

    fn includes_obstacle(&self, id: SurfaceId) -> bool {
        self.includes(Owner::Obstacle(id.index()))
    }

    /// Casts a sphere from `from` along the whole of `travel`. A hit on an obstacle is marked as loose.
    pub(super) fn cast(&self, from: Vec3, travel: Vec3, radius: f32) -> Option<Hit> {
        let mut ray = Ray::new(
            self.pose.to_world(from),
            self.pose.rotation * travel,
            travel.length(),
        )
        .radius(radius);
        let mut first = self
            .level
            .world
            .filtered(|id| self.includes_solid(id))
            .cast(&ray, self.time);
        if !self.survey.obstacles.is_empty() {
            ray.length = first.map_or(ray.length, |hit| hit.distance);
            let obstacles = self
                .survey
                .obstacles
                .world
                .filtered(|id| self.includes_obstacle(id));
            first = obstacles
                .cast(&ray, self.time)
                .map(|hit| Hit { loose: true, ..hit })
                .or(first);
        }
        let hit = first?;
        Some(Hit {
            point: self.pose.to_local(hit.point),
            normal: self.pose.rotation.conjugate() * hit.normal,
            ..hit
        })
    }

    /// Returns whether a capsule round the segment from `a` to `b` touches nothing.
    pub(super) fn fits(&self, a: Vec3, b: Vec3, radius: f32) -> bool {
        let capsule = Capsule {
            a: self.pose.to_world(a),
            b: self.pose.to_world(b),
            radius,
        };
        let mut fits = true;
        let mut report = |hit: Hit| fits &= hit.material.one_way.is_some();
        self.level
            .world
            .filtered(|id| self.includes_solid(id))
            .contacts(&capsule, 0.0, self.time, &mut report);
        let obstacles = self
            .survey
            .obstacles
            .world
            .filtered(|id| self.includes_obstacle(id));
        obstacles.contacts(&capsule, 0.0, self.time, &mut report);
        fits
    }

    /// Returns the distance to the closest surface, if it is under `limit` metres.
    pub(super) fn nearest(&self, point: Vec3, limit: f32) -> Option<Distance> {
        let point = self.pose.to_world(point);
        let solid = self
            .level
            .world
            .nearest(point, limit, self.time, |id| self.includes_solid(id));
        let limit = solid.map_or(limit, |solid| solid.distance);
        let obstacle = self
            .survey
            .obstacles
            .world
            .nearest(point, limit, self.time, |id| self.includes_obstacle(id));
        let closest = obstacle.or(solid)?;
        Some(Distance {
            normal: self.pose.rotation.conjugate() * closest.normal,
            ..closest
        })
    }

    pub(super) fn sample(&self, point: Vec3) -> Sample {
        let mut sample = self
            .level
            .field
            .sample(Query::new(self.pose.to_world(point), self.time));
        sample.gravity = self.pose.rotation.conjugate() * sample.gravity;
        sample.spin = self.pose.rotation.conjugate() * sample.spin;
        sample
    }

    pub(super) fn gravity(&self, point: Vec3) -> Vec3 {
        self.pose.rotation.conjugate()
            * self
                .level
                .field
                .gravity(self.pose.to_world(point), self.time)
    }

    /// Returns the direction opposite to gravity, or zero where there is none.
    pub(super) fn up(&self, point: Vec3) -> Vec3 {
        -self.gravity(point).normalize_or_zero()
    }
}
