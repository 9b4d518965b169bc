//! Impacts: the damage of hitting a surface in flight, and the dodge roll that avoids it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::tick::{Tick, count_down};
use super::{Button, Event};

/// The fraction of a hard landing's speed that the knocked-down body keeps, so that it crumples.
const CRUMPLE_SPEED_FRACTION: f32 = 0.25;
/// The maximum speed that a body keeps after a hard landing, in m/s.
const MAX_CRUMPLE_SPEED: f32 = 6.0;
/// The time that a ragdoll takes to come to rest against what it has hit, in seconds. All of that is
/// one impact.
const IMPACT_DURATION: f32 = 0.25;

/// A character's timers for dodging and for being knocked down. Each holds the seconds left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Timers {
    /// While this timer runs, an impact becomes a roll.
    pub dodge: f32,
    /// While this timer runs, pressing dodge only restarts it.
    pub dodge_lockout: f32,
    /// While this timer runs, the character is rolling. The roll is for animation, and does not
    /// change how the character moves.
    pub roll: f32,
    /// While this timer runs, nothing hurts the character or knocks it down.
    pub invulnerable: f32,
    /// While this timer runs, the character is a ragdoll.
    pub down: f32,
}

/// The hardest impact of a tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Impact {
    /// The speed that was lost into the surface, in m/s.
    speed: f32,
    /// The unit normal of the surface that the body crumples against, or zero if it bounced.
    normal: Vec3,
}

impl Tick<'_> {
    /// Counts each of the character's [`Timers`] down by one tick.
    pub(super) fn update_timers(&mut self) {
        let timers = self.character.timers;
        self.character.timers = Timers {
            dodge: count_down(timers.dodge, self.dt),
            dodge_lockout: count_down(timers.dodge_lockout, self.dt),
            roll: count_down(timers.roll, self.dt),
            invulnerable: count_down(timers.invulnerable, self.dt),
            down: count_down(timers.down, self.dt),
        };
        let memory = &mut self.character.contact_memory;
        memory.impact_timer = count_down(memory.impact_timer, self.dt);
    }

    /// Opens the dodge window if dodge was pressed outside the lockout. Every press restarts the
    /// lockout.
    pub(super) fn update_dodge(&mut self) {
        if !self.input.pressed.contains(Button::Dodge) {
            return;
        }
        let timers = &mut self.character.timers;
        if timers.dodge_lockout > 0.0 {
            self.events.push(Event::DodgeLocked);
        } else {
            timers.dodge = self.settings.dodge_window;
        }
        timers.dodge_lockout = self.settings.dodge_window + self.settings.dodge_lockout;
    }

    /// Records that the character lost `speed` m/s into something underfoot.
    pub(super) fn record_impact(&mut self, speed: f32) {
        let ground = self.character.ground;
        self.record_impact_on(
            speed,
            ground.map_or(self.gravity_up(), |ground| ground.normal),
        );
    }

    /// Records that the character lost `speed` m/s into a surface with this normal.
    pub(super) fn record_impact_on(&mut self, speed: f32, normal: Vec3) {
        if speed > self.impact.speed {
            self.impact = Impact { speed, normal };
        }
    }

    /// Reports a landing that lost `speed` m/s into the ground. Even the softest one counts as an
    /// impact, so that a dodge can turn it into a roll.
    pub(super) fn report_landing(&mut self, speed: f32) {
        self.events.push(Event::Landed {
            speed: speed.max(0.0),
        });
        self.record_impact(speed.max(f32::MIN_POSITIVE));
    }

    /// Turns this tick's hardest impact into a roll or a hard landing, if it calls for either.
    pub(super) fn resolve_impact(&mut self) {
        let Impact { speed, normal } = std::mem::take(&mut self.impact);
        let settings = self.settings;
        let character = &mut *self.character;
        let was_knocked_down = character.is_knocked_down();
        let excess_speed = speed - settings.safe_landing_speed;
        let is_harmless_bump = excess_speed <= 0.0 && character.ground.is_none();
        let is_same_impact = was_knocked_down && character.contact_memory.impact_timer > 0.0;
        if speed <= 0.0 || is_harmless_bump || is_same_impact {
            return;
        }
        if excess_speed > 0.0 {
            character.contact_memory.impact_timer = IMPACT_DURATION;
        }
        if character.timers.dodge > 0.0 {
            character.timers = Timers {
                roll: settings.roll_time,
                invulnerable: settings.roll_time,
                down: character.timers.down,
                ..Timers::default()
            };
            self.events.push(Event::Rolled { speed });
            return;
        }

        let has_landed = character.ground.is_some();
        let damage = excess_speed * settings.landing_damage;
        if excess_speed > 0.0 && character.hit(damage, settings.ragdoll_time) {
            self.events.push(Event::HardLanding { speed, damage });
            if character.is_knocked_down() && !was_knocked_down {
                if has_landed {
                    // A hover character's spring has not stopped it yet.
                    let sinking = (character.velocity - character.ground_velocity).dot(normal);
                    character.velocity -= normal * sinking.min(0.0);
                }
                let max_speed = MAX_CRUMPLE_SPEED * self.body.scale;
                character.velocity -= normal * (speed * CRUMPLE_SPEED_FRACTION).min(max_speed);
            }
        }
    }
}
