//! The tests for faults on the ground: no gravity, slanted gravity, and jumps that never land.

use glam::Vec3;
use rayon::prelude::*;

use super::checker::Checker;
use super::finding::Failure;
use super::sampling::{GroundPoint, Samples};
use crate::field::Source;
use crate::scene::Fault;
use crate::space::turn;

/// A jump must land within this many seconds.
const MAX_JUMP_TIME: f32 = 30.0;
/// The time step with which a jump is simulated, in seconds.
const JUMP_DT: f32 = 0.05;
/// A steep slope is the fault of other sources if they deflect the ground's own pull by more than
/// this many degrees.
const MAX_DEFLECTION_DEGREES: f32 = 10.0;
/// A spawn is on a ground point if it is closer than this many metres.
const SPAWN_RADIUS: f32 = 0.5;
/// Failures are clustered within this many times the spacing of the points on the ground.
const CLUSTER_SPACINGS: f32 = 4.0;
/// The smallest distance within which failures are clustered, in metres.
const MIN_CLUSTER_DISTANCE: f32 = 2.0;

/// Which solids have a floor, which is a point that is level enough to stand on.
struct Floors {
    on_solid: Vec<bool>,
    on_any_solid: bool,
}

impl Checker<'_> {
    pub(super) fn ground_failures(&self, ground: &Samples<GroundPoint>) -> Vec<Failure> {
        let mut on_solid = vec![false; self.level.scene.solids.len()];
        for point in &ground.points {
            on_solid[point.solid] |= self.is_floor(point);
        }
        let floors = Floors {
            on_any_solid: on_solid.contains(&true),
            on_solid,
        };

        let cluster_distance = (ground.spacing * CLUSTER_SPACINGS).max(MIN_CLUSTER_DISTANCE);
        ground
            .points
            .par_iter()
            .flat_map_iter(|point| self.test_ground_point(point, &floors, cluster_distance))
            .collect()
    }

    fn test_ground_point(
        &self,
        point: &GroundPoint,
        floors: &Floors,
        cluster_distance: f32,
    ) -> Vec<Failure> {
        let failure = |kind: Fault, severity: f32, message: String| Failure {
            kind,
            position: point.position,
            severity,
            cluster_distance,
            message,
        };

        let mut failures = Vec::new();
        if self.is_floor(point) {
            if let Some(distance) = self.lost_jump_distance(point) {
                let solid = self.solid_label(point.solid);
                let message = format!(
                    "a jump from {solid} is {distance:.0} m away after {MAX_JUMP_TIME} s, and has not come down"
                );
                failures.push(failure(Fault::LostJump, distance, message));
            }
            failures.extend(self.step_failures(point, cluster_distance));
            return failures;
        }
        if self.is_outside_shell(point) {
            return failures;
        }

        match point.slope() {
            // The axis of a spinning habitat is weightless by nature.
            None if self.sample(point.foot).spin != Vec3::ZERO => {}
            None => {
                let solid = self.solid_label(point.solid);
                let message = format!("nothing holds a character to {solid}");
                failures.push(failure(Fault::NoGravity, 0.0, message));
            }
            Some(slope) if self.is_meant_for_standing(point, floors) => {
                let source = self.leading_source_label(point.foot);
                let solid = self.solid_label(point.solid);
                let message = format!(
                    "gravity, mostly from {source}, leans {slope:.0}° from the ground of {solid}"
                );
                failures.push(failure(Fault::Slanted, slope, message));
            }
            Some(_) => {}
        }
        failures
    }

    fn is_floor(&self, point: &GroundPoint) -> bool {
        point
            .slope()
            .is_some_and(|slope| slope <= self.check.settings.max_slope)
    }

    /// Returns whether `point` is on the outside of a hollow world, which is not meant to be stood on.
    fn is_outside_shell(&self, point: &GroundPoint) -> bool {
        let solid = &self.level.scene.solids[point.solid];
        if solid.shell.is_none() {
            return false;
        }
        let pose = solid.placement.at_time(self.check.time).pose;
        solid.shape.measure(pose.to_local(point.foot)).distance > 0.0
    }

    /// Returns whether a point that is too steep to stand on is a fault, rather than a wall.
    fn is_meant_for_standing(&self, point: &GroundPoint, floors: &Floors) -> bool {
        let own_source = self.own_source(point.solid);
        if let Some(source) = own_source
            && source.direction.is_none()
        {
            return self.is_disturbed_by_other_sources(point, source);
        }

        // A solid with a floor has walls on purpose. One with no floor was still meant to have one
        // if it is a source's ground, if the level has no other floor, or if a spawn is on it.
        if floors.on_solid[point.solid] {
            return false;
        }
        let spawns = &self.level.scene.spawns;
        let has_spawn = spawns
            .iter()
            .map(|spawn| spawn.at_time(self.check.time).position)
            .any(|spawn| spawn.distance(point.position) < SPAWN_RADIUS);
        own_source.is_some() || !floors.on_any_solid || has_spawn
    }

    /// Returns the attracting source whose ground is the solid at this index, if there is one.
    fn own_source(&self, solid: usize) -> Option<&Source> {
        let field = &self.level.field;
        let id = field.find(&self.level.scene.solids[solid].name)?;
        field
            .source(id)
            .filter(|source| source.enabled && source.ground_strength() > 0.0)
    }

    /// Returns whether other sources deflect the pull of `own_source` at `point`, or lift a character off.
    fn is_disturbed_by_other_sources(&self, point: &GroundPoint, own_source: &Source) -> bool {
        let pose = own_source.placement.at_time(self.check.time).pose;
        let outward = pose.rotation * own_source.shape.measure(pose.to_local(point.foot)).normal;
        let own_down = if own_source.inside { outward } else { -outward };
        let deflection = turn::angle(own_down, point.gravity).to_degrees();
        let pulls_square = own_source.smoothing == 0.0 && own_source.spin_gravity.is_none();
        if pulls_square && deflection > MAX_DEFLECTION_DEGREES {
            return true;
        }

        let pulls_away = point.gravity.dot(point.normal) > 0.0;
        pulls_away && self.leading_source_label(point.foot) != self.solid_label(point.solid)
    }

    /// Simulates a standing jump from `point`. If it never lands, this returns how many metres away it ends.
    fn lost_jump_distance(&self, point: &GroundPoint) -> Option<f32> {
        let settings = &self.check.settings;
        let mut position = point.foot;
        let mut velocity = -point.gravity.normalize() * settings.jump_speed;
        for _ in 0..(MAX_JUMP_TIME / JUMP_DT) as u32 {
            let sample = self.sample(position);
            let damping = libm::expf(-(sample.drag + settings.air_drag) * JUMP_DT);
            let acceleration = sample.gravity + sample.coriolis(velocity);
            let next_velocity = (velocity + acceleration * JUMP_DT) * damping;
            let displacement = (velocity + next_velocity) * 0.5 * JUMP_DT;
            if self.is_blocked(position, displacement, settings.radius) {
                return None;
            }
            position += displacement;
            velocity = next_velocity.clamp_length_max(settings.max_fall_speed);
        }
        Some(position.distance(point.position))
    }
}
