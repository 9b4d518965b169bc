//! Splitting a tick into substeps, and carrying the body along with a moving platform in each one.

use glam::{Quat, Vec3};

use super::Tick;
use crate::collision::Sweep;
use crate::space::quat;

/// A part of a tick in which nothing approaches the body by more than half its radius.
pub(in crate::motion) struct Substep {
    /// The scene time at which the substep ends, in seconds.
    pub(in crate::motion) end_time: f64,
    /// The length of the substep, in seconds.
    pub(in crate::motion) dt: f32,
}

impl Tick<'_> {
    /// Returns the seconds from the body's current time to the end of the tick.
    pub(in crate::motion) fn time_left(&self) -> f32 {
        (self.surroundings.end_time() - self.body.time) as f32
    }

    /// Returns the speed that decides the number of substeps. It is the greater of the speeds
    /// relative to the world and to the last ground, since the body may hit either.
    pub(in crate::motion) fn substep_speed(&self) -> f32 {
        let world_speed = self.character.velocity.length();
        world_speed.max(self.relative_velocity().length())
    }

    /// Returns the body's path for the rest of the tick, if it keeps its velocity.
    pub(in crate::motion) fn sweep_ahead(&self) -> Sweep {
        let displacement = self.character.velocity * self.time_left();
        let time = self.body.time..self.surroundings.end_time();
        Sweep::new(self.body.capsule(), displacement, time).filter(self.body.filter)
    }

    /// Returns how far any moving surface nearby can move relative to the body in the rest of the
    /// tick, in metres.
    pub(in crate::motion) fn mover_travel(&self) -> f32 {
        self.body.collision.mover_speed(&self.sweep_ahead()) * self.time_left()
    }

    /// Splits the rest of the tick into equal substeps, enough for a move of `distance` metres
    /// and for any surface that moves nearby.
    pub(in crate::motion) fn substeps(
        &self,
        distance: f32,
    ) -> impl Iterator<Item = Substep> + use<> {
        let start_time = self.body.time;
        let duration = self.surroundings.end_time() - start_time;
        let count = self.body.substep_count(distance.max(self.mover_travel()));
        (1..=count).map(move |number| Substep {
            end_time: start_time + duration * f64::from(number) / f64::from(count),
            dt: duration as f32 / count as f32,
        })
    }

    /// Advances the body's time to `time`, and moves the body with the ground that it stands on.
    /// Returns the ground's rotation over that interval.
    pub(in crate::motion) fn move_with_ground(&mut self, time: f64) -> Quat {
        let previous_time = std::mem::replace(&mut self.body.time, time);
        let Some(ground) = &mut self.character.ground else {
            return Quat::IDENTITY;
        };
        let belt = self
            .probe
            .footing
            .map_or(Vec3::ZERO, |footing| footing.belt);
        let belt_travel = belt * (time - previous_time) as f32;
        self.body.shift(belt_travel);
        ground.point += belt_travel;

        let collision = self.body.collision;
        let pose_at = |time| Some(collision.frame(ground.surface, time)?.pose);
        let Some((from, to)) = pose_at(previous_time).zip(pose_at(time)) else {
            return Quat::IDENTITY;
        };
        if from == to {
            return Quat::IDENTITY;
        }

        let rotation = quat::compose(to.rotation, from.rotation.conjugate());
        // Adding a small displacement, instead of computing the new position, avoids drift from
        // rounding.
        let displacement_at = |point: Vec3| {
            (to.position - from.position) + quat::displacement(rotation, point - from.position)
        };
        self.body.shift(displacement_at(self.body.center));
        ground.point += displacement_at(ground.point);
        ground.normal = rotation * ground.normal;
        if let Some(footing) = &mut self.probe.footing {
            footing.ground = *ground;
        }
        self.body.up = (rotation * self.body.up).normalize();
        self.probe.up = (rotation * self.probe.up).normalize();
        self.character.facing = rotation * self.character.facing;
        rotation
    }
}
