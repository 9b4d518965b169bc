//! Taking a character into its rest frame and its plane for one step, and out again.

use glam::Vec3;

use super::plane::PlaneAnchor;
use super::rest_frame::turned;
use super::transfer::turn_directions;
use super::{FrameVelocity, PlaneLock, RestFrame};
use crate::field::Query;
use crate::motion::{Character, Events, Settings, Surroundings};
use crate::space::turn::across;

/// A character has passed to another frame if the two differ by more than this, in m/s.
const MIN_HANDOVER_SPEED: f32 = 1.0;
/// The rate at which a fall that began in another frame slows to `max_fall_speed`, in m/s².
const EXCESS_FALL_BRAKING: f32 = 20.0;

/// The rest frame and the plane of one character's step.
pub(in crate::motion) struct Stage<'a> {
    settings: &'a Settings,
    surroundings: &'a Surroundings<'a>,
    pub(in crate::motion) frame: Option<RestFrame>,
    plane: Option<PlaneLock>,
    /// The position at which the character began the step, unless it is new or has been teleported.
    start: Option<Vec3>,
}

/// Runs a kinematic controller's whole `step` on the character's stage.
pub(in crate::motion) fn step_on_stage(
    character: &mut Character,
    settings: &Settings,
    surroundings: &Surroundings<'_>,
    step: impl FnOnce(&mut Character, &Surroundings<'_>) -> Events,
) -> Events {
    let Some(stage) = Stage::new(character, settings, surroundings) else {
        return Events::default();
    };
    stage.begin_step(character);
    let mut events = stage.with_view(|local| step(character, local));
    stage.leave(character, surroundings.end_time());
    stage.report_range(character, &mut events);
    events
}

impl<'a> Stage<'a> {
    /// Finds the stage of a step. Returns `None` if the position, the time or the step is invalid,
    /// or if a vehicle moves the character.
    pub(in crate::motion) fn new(
        character: &mut Character,
        settings: &'a Settings,
        surroundings: &'a Surroundings<'a>,
    ) -> Option<Self> {
        if character.vehicle().is_some() || !character.sanitize() || !surroundings.has_valid_time()
        {
            return None;
        }
        let query = Query::new(character.capsule(settings).a, surroundings.time)
            .channel(surroundings.channel);
        Some(Self {
            settings,
            surroundings,
            frame: RestFrame::at(surroundings.gravity, query, surroundings.dt),
            plane: surroundings.locked_for(settings).plane_at(query.point),
            start: character.is_placed.then_some(character.position),
        })
    }

    /// Calls `run` with the surroundings as they are seen from the stage.
    pub(in crate::motion) fn with_view<R>(&self, run: impl FnOnce(&Surroundings<'_>) -> R) -> R {
        let in_plane = |surroundings: &Surroundings<'_>| match self.plane {
            Some(lock) => lock.with_view(surroundings, run),
            None => run(surroundings),
        };
        match &self.frame {
            Some(frame) => frame.with_view(self.surroundings, in_plane),
            None => in_plane(self.surroundings),
        }
    }

    /// Calls [`Self::enter`], and does what a step does once: it passes the character between
    /// frames, and applies half of the pull of those that only have a share. [`Self::leave`] applies the rest.
    pub(in crate::motion) fn begin_step(&self, character: &mut Character) {
        let frame_velocity = self
            .frame
            .map_or(Vec3::ZERO, |frame| frame.carry().velocity);
        let is_in_flight = character.ground.is_none();
        if let Some(frame) = &self.frame {
            if !character.is_placed && character.velocity == Vec3::ZERO {
                character.velocity = frame_velocity;
            } else if is_in_flight {
                character.velocity += frame.handover_change(character.velocity) * 0.5;
            }
        }

        let scale = self.settings.scale();
        let excess = &mut character.frame_memory.excess_fall_speed;
        *excess = (*excess - EXCESS_FALL_BRAKING * scale * self.surroundings.dt as f32).max(0.0);
        let change = character.frame.velocity.distance(frame_velocity);
        let has_left = &mut character.frame_memory.has_left_frame;
        *has_left |= change > MIN_HANDOVER_SPEED * scale;
        if !is_in_flight {
            *has_left &=
                character.ground_velocity.distance(frame_velocity) > MIN_HANDOVER_SPEED * scale;
        } else if std::mem::take(has_left) {
            let speed = character.velocity.distance(frame_velocity);
            *excess = (speed - self.settings.max_fall_speed).max(0.0);
            character.ground_velocity = frame_velocity;
            character.can_cut_jump = false;
        }
        self.enter(character);
    }

    /// Makes the character's velocities relative to the frame, and puts it in its plane.
    pub(in crate::motion) fn enter(&self, character: &mut Character) {
        if let Some(frame) = &self.frame {
            let carry = frame.carry();
            character.velocity -= carry.velocity;
            character.ground_velocity -= carry.velocity;
            if let Some(wall) = &mut character.wall {
                let time = self.surroundings.time;
                wall.velocity = frame.velocity_to_local(wall.point, wall.velocity, time);
            }
            if let Some(hull) = &mut character.hull {
                hull.target_velocity -= carry.velocity;
                hull.spin -= carry.spin;
            }
        }
        self.choose_plane(character);
        self.hold_to_plane(character);
    }

    /// Takes the character back to the world, to where the frame is at `time`.
    pub(in crate::motion) fn leave(&self, character: &mut Character, time: f64) {
        self.hold_to_plane(character);
        character.frame = match &self.frame {
            Some(frame) => self.carry_along(character, frame, time),
            None => FrameVelocity::default(),
        };
    }

    /// Adds an event if the step has taken the character out of range. Call it after [`Self::leave`].
    pub(in crate::motion) fn report_range(&self, character: &Character, events: &mut Events) {
        events.report_range(self.start, character.position);
    }

    fn carry_along(
        &self,
        character: &mut Character,
        frame: &RestFrame,
        time: f64,
    ) -> FrameVelocity {
        if time > self.surroundings.time {
            if character.ground.is_none() {
                let velocity = character.velocity + frame.carry().velocity;
                character.velocity += frame.handover_change(velocity) * 0.5;
            }
            character.moves.carry(self.surroundings.moves, frame, time);
        }
        let instant = frame.instant(time);
        let rotation = instant.now.pose.rotation;
        let displacement = instant.displacement(character.position);
        let memory = &mut character.frame_memory;
        character.position = memory.remainder.add(character.position, displacement);
        if let Some(anchor) = &mut memory.plane {
            let lock = anchor.lock.turned(rotation);
            if lock == anchor.lock {
                anchor.offset += displacement.dot(lock.normal());
            } else {
                let offset = character.position.dot(lock.normal());
                *anchor = PlaneAnchor { lock, offset };
            }
        }
        turn_directions(character, rotation);

        let frame_velocity = instant.now.velocity_at(character.capsule(self.settings).a);
        let to_world = |velocity: Vec3| frame_velocity + rotation * velocity;
        character.velocity = to_world(character.velocity);
        character.ground_velocity = to_world(character.ground_velocity);
        if let Some(ground) = &mut character.ground {
            ground.point = instant.point_to_world(ground.point);
        }
        if let Some(wall) = &mut character.wall {
            wall.velocity = instant.velocity_to_world(wall.point, wall.velocity);
            wall.point = instant.point_to_world(wall.point);
        }
        if let Some(hull) = &mut character.hull {
            hull.center = instant.point_to_world(hull.center);
            hull.rotation = turned(rotation, hull.rotation);
            hull.target_velocity = to_world(hull.target_velocity);
            hull.spin = instant.now.spin + rotation * hull.spin;
        }
        if let Some(foot) = &mut character.contact_memory.hover_foot {
            *foot = instant.point_to_world(*foot);
        }
        (character.triggers).map_points(|point, time| frame.point_to_world(point, time));
        FrameVelocity {
            velocity: frame_velocity,
            spin: instant.now.spin,
        }
    }

    /// Keeps the character's plane, or takes the one that it is in if the lock is new or the game has moved it.
    fn choose_plane(&self, character: &mut Character) {
        let anchor = &mut character.frame_memory.plane;
        let Some(lock) = self.plane else {
            *anchor = None;
            return;
        };
        let offset = character.position.dot(lock.normal());
        let still_holds = |old: &PlaneAnchor| {
            old.lock == lock && (old.offset - offset).abs() < self.settings.radius * 2.0
        };
        *anchor = anchor
            .filter(still_holds)
            .or(Some(PlaneAnchor { lock, offset }));
    }

    /// Removes whatever rounding, moving ground or a push has added across the plane.
    fn hold_to_plane(&self, character: &mut Character) {
        let Some(PlaneAnchor { lock, offset }) = character.frame_memory.plane else {
            return;
        };
        let correction = lock.normal() * (offset - character.position.dot(lock.normal()));
        character.position += correction;
        character.velocity = lock.project(character.velocity);
        character.ground_velocity = lock.project(character.ground_velocity);
        if let Some(hull) = &mut character.hull {
            hull.center += correction;
            hull.target_velocity = lock.project(hull.target_velocity);
        } else if character.is_placed {
            character.up = across(character.up, lock.normal());
            character.facing = across(character.facing, character.up);
        }
    }
}
