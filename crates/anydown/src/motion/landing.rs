//! Hard landings, the dodge that avoids them, and lying down afterwards.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::tick::{Tick, count_down};
use super::{Button, Character, Event, Events, Input, Settings, Stance, Surroundings};
use crate::space::turn::across;

/// Metres a second squared with which the ground slows a character who is lying on it.
const SKID: f32 = 12.0;
/// The part of a hard landing's speed that the fallen body keeps, and the most that may come to.
const CRUMPLE: (f32, f32) = (0.25, 6.0);

/// A character's timers for dodging and for being down. Each is in seconds left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Timers {
    /// A landing now would be rolled out of.
    pub dodge: f32,
    /// A press of dodge does nothing, except to start this again.
    pub dodge_lockout: f32,
    /// It is rolling. That is for show: it moves as usual.
    pub roll: f32,
    /// Nothing hurts it or knocks it down.
    pub invulnerable: f32,
    /// It is a ragdoll.
    pub down: f32,
}

impl Character {
    pub(super) fn is_down(&self) -> bool {
        self.stance == Stance::Ragdoll
    }

    /// Takes `damage` from its health and knocks it down for `seconds`, unless it is invulnerable.
    /// With no seconds it stays on its feet. Returns whether it was hit.
    pub fn hit(&mut self, damage: f32, seconds: f32) -> bool {
        if self.timers.invulnerable > 0.0 {
            return false;
        }
        self.health = (self.health - damage.max(0.0)).max(0.0);
        if seconds > 0.0 {
            (self.stance, self.ground, self.vert, self.rising) =
                (Stance::Ragdoll, None, None, false);
            self.timers = Timers {
                down: seconds.max(self.timers.down),
                ..Timers::default()
            };
        }
        true
    }

    /// Changes its velocity by `change`, as a blow from a loose body does. A blow of more than
    /// `knock_down_speed` hurts it as a hard landing would, and knocks it down.
    pub fn shove(&mut self, change: impl Into<[f32; 3]>, settings: &Settings) -> Option<Event> {
        let change = Some(Vec3::from_array(change.into())).filter(|change| change.is_finite())?;
        self.velocity += change;
        let (speed, excess) = (change.length(), change.length() - settings.knock_down_speed);
        let damage = excess * settings.landing_damage;
        (excess > 0.0 && self.hit(damage, settings.ragdoll_time))
            .then_some(Event::Struck { speed, damage })
    }

    /// Call this instead of a controller's `step` while a ragdoll of your own stands in for the
    /// character. Give the pelvis as it is at the end of the tick, and give every part of the
    /// ragdoll the character's `gravity` afterwards. When the time is up, the character stands
    /// wherever there is room near the pelvis.
    pub fn follow_ragdoll(
        &mut self,
        pelvis: impl Into<[f32; 3]>,
        velocity: impl Into<[f32; 3]>,
        settings: &Settings,
        input: &Input,
        around: &Surroundings<'_>,
    ) -> Events {
        let pelvis = Vec3::from_array(pelvis.into());
        if !self.is_down() || !pelvis.is_finite() {
            return Events::default();
        }
        (self.position, self.velocity) = (
            pelvis - self.up * settings.radius,
            Vec3::from_array(velocity.into()),
        );
        let Some(mut tick) = Tick::open(settings, self, input, around) else {
            return Events::default();
        };
        (tick.body.time, tick.character.placed) = (around.time + around.dt, true);
        tick.feel();
        tick.obey();
        let turn = tick.turn_to(tick.slopes.up).whole();
        (tick.body.up, tick.character.facing) = (
            tick.slopes.up,
            across(turn * tick.character.facing, tick.slopes.up),
        );
        if tick.gets_up() {
            tick.find_room();
        }
        tick.finish()
    }
}

impl Tick<'_> {
    pub(super) fn time_dodge(&mut self) {
        let Timers {
            dodge,
            dodge_lockout,
            roll,
            invulnerable,
            down,
        } = self.character.timers;
        let [dodge, dodge_lockout, roll, invulnerable, down] =
            [dodge, dodge_lockout, roll, invulnerable, down]
                .map(|seconds| count_down(seconds, self.dt));
        let mut timers = Timers {
            dodge,
            dodge_lockout,
            roll,
            invulnerable,
            down,
        };
        if self.input.pressed.contains(Button::Dodge) && !self.character.is_down() {
            match timers.dodge_lockout > 0.0 {
                true => self.events.push(Event::DodgeLocked),
                false => timers.dodge = self.settings.dodge_window,
            }
            timers.dodge_lockout = self.settings.dodge_window + self.settings.dodge_lockout;
        }
        self.character.timers = timers;
    }

    /// Notes that something took away this many metres a second along gravity.
    pub(super) fn strike(&mut self, speed: f32) {
        self.impact = self.impact.max(speed);
    }

    pub(super) fn announce_landing(&mut self, speed: f32) {
        self.events.push(Event::Landed {
            speed: speed.max(0.0),
        });
        self.strike(speed.max(f32::MIN_POSITIVE));
    }

    /// Rolls out of this tick's hardest impact, or suffers it.
    pub(super) fn take_impact(&mut self) {
        let (speed, settings, character) = (self.impact, self.settings, &mut *self.character);
        let excess = speed - settings.safe_landing_speed;
        if character.is_down() || speed <= 0.0 || (excess <= 0.0 && character.ground.is_none()) {
            return;
        }
        if character.timers.dodge > 0.0 {
            let invulnerable = settings.roll_time;
            character.timers = Timers {
                roll: settings.roll_time,
                invulnerable,
                ..Timers::default()
            };
            self.events.push(Event::Rolled { speed });
        } else if excess > 0.0
            && character.hit(excess * settings.landing_damage, settings.ragdoll_time)
        {
            self.events.push(Event::HardLanding {
                speed,
                damage: excess * settings.landing_damage,
            });
            if character.is_down() {
                let falling = (character.velocity - character.ground_velocity)
                    .dot(self.slopes.up)
                    .min(0.0);
                character.velocity -=
                    self.slopes.up * (falling + (speed * CRUMPLE.0).min(CRUMPLE.1));
            }
        }
    }

    /// A character who is down and has no ragdoll falls and skids as its capsule.
    pub(super) fn lie(mut self) -> Events {
        self.fly(|_| false);
        if let Some(footing) = self.slopes.footing(&self.body) {
            self.character.velocity = self
                .character
                .velocity
                .move_towards(footing.velocity, SKID * self.dt);
            self.character.ground_velocity = footing.velocity;
        }
        self.right_body(self.slopes.up, self.settings.righting_speed);
        self.gets_up();
        self.finish()
    }

    fn gets_up(&mut self) -> bool {
        let due = self.character.timers.down <= 0.0;
        if due {
            self.leave_ground();
            self.events.push(Event::GotUp);
        }
        due
    }
}
