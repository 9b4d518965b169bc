//! Gravity powers. Each replaces the field for one character, until another is used or it ends.

mod limits;
mod target;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

pub use limits::Limits;
pub(super) use target::UNLIMITED_RANGE;

use self::target::Target;
use super::tick::{Tick, count_down};
use super::{Button, Event, Settings};
use crate::collision::Collision;
use crate::field::Query;

/// A power with which a character controls its own gravity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Power {
    /// Gravity points exactly along the aim.
    Directional,
    /// Gravity points into the surface that is aimed at, along the nearest axis of that surface's
    /// own frame.
    Plane,
    /// Gravity points toward the point that is aimed at, and follows it as it moves.
    Tether,
    /// Gravity reverses, toward the surface overhead.
    Flip,
    /// Gravity points into the surface that the character stands on or runs into.
    SurfaceRun,
}

impl Power {
    /// Every power. If several are pressed on one tick, they are used in this order.
    pub const ALL: &[Self] = &[
        Self::Directional,
        Self::Plane,
        Self::Tether,
        Self::Flip,
        Self::SurfaceRun,
    ];

    /// Returns the button that activates the power.
    pub fn button(self) -> Button {
        match self {
            Self::Directional => Button::Directional,
            Self::Plane => Button::Plane,
            Self::Tether => Button::Tether,
            Self::Flip => Button::Flip,
            Self::SurfaceRun => Button::SurfaceRun,
        }
    }
}

/// The reason why a power or a move was refused, or why it ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The surface that the power needs is missing, or is out of range.
    NoSurface,
    /// The character is in an area that refuses powers.
    Area,
    /// The power was used too recently.
    Cooldown,
    /// The energy pool is empty.
    Energy,
    /// The power has reached its maximum duration.
    Duration,
    /// Gravity was reset.
    Reset,
    /// The character is knocked down.
    KnockedDown,
    /// The move's own conditions for starting are not met.
    Unavailable,
    /// The move ended itself.
    Finished,
    /// Another move or power took its place.
    Replaced,
    /// The character was teleported, or moved to another level.
    Teleported,
    /// The move is no longer in the character's set of moves.
    Removed,
    /// The move's state does not fit in [`Moves::STATE_SIZE`](super::Moves::STATE_SIZE) bytes.
    StateTooLarge,
    /// No vehicle's seat or exit is within reach and in sight.
    OutOfReach,
    /// The vehicle already has a driver.
    Occupied,
    /// Every place where the character could stand is blocked.
    NoRoom,
}

/// The state of a character's powers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Powers {
    active: Option<(Power, Target)>,
    /// The seconds since the active power was activated.
    elapsed: f32,
    /// The fraction of the energy pool that has been spent.
    spent: f32,
    /// The seconds of cooldown left for each power.
    cooldowns: [f32; Power::ALL.len()],
}

impl Powers {
    /// Returns the power that has replaced the field, if any.
    pub fn active(&self) -> Option<Power> {
        self.active.map(|(power, _)| power)
    }

    /// Returns the fraction of the energy pool that is left, from 0 to 1.
    pub fn energy(&self) -> f32 {
        1.0 - self.spent
    }

    /// Returns the seconds until `power` can be used again.
    pub fn cooldown(&self, power: Power) -> f32 {
        self.cooldowns[power as usize]
    }

    /// Returns the position of the tether's anchor at `time`, if the tether is active.
    pub fn anchor(&self, collision: &dyn Collision, time: f64) -> Option<Vec3> {
        let (_, Target::Anchor { surface, point, .. }) = self.active? else {
            return None;
        };
        Some(collision.frame(surface, time)?.pose.to_world(point))
    }

    /// Makes a power that is attached to a surface pull along the fixed direction `down` instead.
    pub(super) fn detach_from_surface(&mut self, down: Vec3) {
        if let Some((_, target @ (Target::Axis { .. } | Target::Anchor { .. }))) = &mut self.active
        {
            *target = Target::Fixed(down);
        }
    }

    /// Turns a power that pulls in a fixed direction, as the character's frame turns.
    pub(super) fn turn_fixed_target(&mut self, rotation: Quat) {
        if let Some((_, Target::Fixed(down))) = &mut self.active {
            *down = (rotation * *down).normalize();
        }
    }

    /// Ends the active power without an event.
    pub fn reset(&mut self) {
        self.active = None;
    }

    /// Takes this fraction of the whole pool, if that much is left. Returns whether it did.
    pub(super) fn spend(&mut self, fraction: f32) -> bool {
        let can_spend = (0.0..=self.energy()).contains(&fraction);
        if can_spend {
            self.spent += fraction;
        }
        can_spend
    }

    /// Advances the timers by `dt` seconds, and drains or recharges the energy pool. `move_drain` is
    /// the energy per second that moves take.
    fn advance(&mut self, settings: &Settings, move_drain: f32, dt: f32) {
        self.cooldowns = self.cooldowns.map(|seconds| count_down(seconds, dt));
        let drain = move_drain
            + self
                .active()
                .map_or(0.0, |power| settings.limits(power).drain);
        let net_drain = if drain > 0.0 {
            drain
        } else {
            -settings.power_recharge
        };
        self.spent = (self.spent + net_drain * dt / settings.power_energy).clamp(0.0, 1.0);
        self.elapsed += dt;
    }
}

impl Tick<'_> {
    /// Ends the active power if it must end, and activates those whose buttons were pressed.
    pub(super) fn update_powers(&mut self) {
        let previously_active = self.character.powers.active;
        let move_drain = self.character.moves.drain;
        self.character
            .powers
            .advance(self.settings, move_drain, self.dt);
        if let Some((power, target)) = self.character.powers.active
            && let Some(reason) = self.reason_to_end(power, &target)
        {
            self.end_power(reason);
        }
        for &power in Power::ALL {
            if self.input.pressed.contains(power.button()) {
                let event = match self.try_activate(power) {
                    Ok(()) => Event::PowerUsed { power },
                    Err(reason) => Event::PowerRefused { power, reason },
                };
                self.events.push(event);
            }
        }

        if self.character.powers.active != previously_active {
            self.restart_under_new_gravity();
        }
        // Between a floor and the wall that a surface run heads into, both are steep to gravity.
        if self.character.powers.active() == Some(Power::SurfaceRun) {
            self.probe.allow_steep_ground();
        }
    }

    /// Ends the active power, if there is one, and reports why.
    pub(super) fn end_power(&mut self, reason: Reason) {
        if let Some((power, _)) = self.character.powers.active.take() {
            self.events.push(Event::PowerEnded { power, reason });
        }
    }

    /// Samples gravity after a power has started or ended, and forgets the jump that was under way.
    pub(super) fn restart_under_new_gravity(&mut self) {
        self.character.steering_gain = 0.0;
        self.character.can_cut_jump = false;
        self.character.coyote_timer = 0.0;
        self.sample_gravity();
    }

    /// Returns the reason why the active `power` must end on this tick, if there is one.
    fn reason_to_end(&self, power: Power, target: &Target) -> Option<Reason> {
        let limits = self.settings.limits(power);
        let powers = &self.character.powers;
        // Adding half a tick ends the power on the tick that is nearest to its duration.
        let has_expired = |duration: f32| powers.elapsed + self.dt * 0.5 > duration;
        if self.input.pressed.contains(Button::ResetGravity) {
            Some(Reason::Reset)
        } else if self.is_in_refusing_area() {
            Some(Reason::Area)
        } else if limits.duration.is_some_and(has_expired) {
            Some(Reason::Duration)
        } else if limits.drain > 0.0 && powers.spent >= 1.0 {
            Some(Reason::Energy)
        } else if target.has_lost_surface(&self.body) {
            Some(Reason::NoSurface)
        } else {
            None
        }
    }

    /// Makes `power` the active one, or returns the reason why it is refused.
    fn try_activate(&mut self, power: Power) -> Result<(), Reason> {
        let limits = self.settings.limits(power);
        if self.character.is_knocked_down() {
            return Err(Reason::KnockedDown);
        }
        if self.is_in_refusing_area() {
            return Err(Reason::Area);
        }
        if self.character.powers.cooldown(power) > 0.0 {
            return Err(Reason::Cooldown);
        }
        if self.character.powers.energy() * self.settings.power_energy < limits.min_energy() {
            return Err(Reason::Energy);
        }
        let target = self.find_power_target(power).ok_or(Reason::NoSurface)?;

        let powers = &mut self.character.powers;
        powers.active = Some((power, target));
        powers.elapsed = 0.0;
        powers.cooldowns[power as usize] = limits.cooldown;
        Ok(())
    }

    /// Returns whether the body is in an area that refuses powers.
    pub(super) fn is_in_refusing_area(&self) -> bool {
        let query = Query::new(self.body.center, self.body.time);
        self.surroundings.gravity.refuses_powers(query)
    }
}
