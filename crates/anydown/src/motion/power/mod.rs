//! Gravity powers. Each replaces the field for one character, until another is used or it ends.

mod limits;
mod pull;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use limits::Limits;

use self::pull::{Hold, PROBE_REACH};
use super::tick::{Tick, count_down};
use super::{Button, Event};
use crate::collision::{Collision, Hit, Ray};
use crate::field::Query;

/// Metres that a power with no range reaches.
const FAR: f32 = 1e5;

/// A way to command gravity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Power {
    /// Fall exactly along the aim.
    Directional,
    /// Fall against the surface aimed at, along the nearest axis of that surface's own frame.
    Plane,
    /// Fall toward the point aimed at, wherever it goes.
    Tether,
    /// Fall toward what is overhead.
    Flip,
    /// Fall toward whatever the feet are on or running into.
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

    /// The button that uses it.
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

/// Why a power was refused, or why it ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The surface that it needs is missing, or out of range.
    NoSurface,
    /// The character is in an area that refuses powers.
    Area,
    /// It was used too recently.
    Cooldown,
    /// The energy pool is empty.
    Energy,
    /// It has lasted as long as it may.
    Duration,
    /// Gravity was reset.
    Reset,
    /// The character is lying down.
    KnockedDown,
}

/// The state of a character's powers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Powers {
    active: Option<(Power, Hold)>,
    /// Seconds since the active power was used.
    elapsed: f32,
    /// The part of the energy pool that is gone.
    spent: f32,
    /// Seconds left, for each power.
    cooldowns: [f32; Power::ALL.len()],
}

impl Powers {
    /// The power that has replaced the field, if any.
    pub fn active(&self) -> Option<Power> {
        self.active.map(|(power, _)| power)
    }

    /// The part of the energy pool that is left, from 0 to 1.
    pub fn energy(&self) -> f32 {
        1.0 - self.spent
    }

    /// Seconds until `power` can be used again.
    pub fn cooldown(&self, power: Power) -> f32 {
        self.cooldowns[power as usize]
    }

    /// Where the tether is fixed at `time`, if there is one.
    pub fn anchor(&self, collision: &dyn Collision, time: f64) -> Option<Vec3> {
        let (_, Hold::Anchor { surface, point, .. }) = self.active? else {
            return None;
        };
        Some(collision.frame(surface, time)?.pose.to_world(point))
    }

    pub(super) fn let_go_of_surface(&mut self, down: Vec3) {
        if let Some((_, hold @ (Hold::Axis { .. } | Hold::Anchor { .. }))) = &mut self.active {
            *hold = Hold::Fixed(down);
        }
    }

    /// Hands the character back to the field, with no event.
    pub fn reset(&mut self) {
        self.active = None;
    }
}

impl Tick<'_> {
    /// Ends the active power if it must, and uses those that are pressed.
    pub(super) fn use_powers(&mut self) {
        let before = self.character.powers.active;
        self.wear_powers();
        for &power in Power::ALL {
            if !self.input.pressed.contains(power.button()) {
                continue;
            }
            match self.grip(power) {
                Ok(hold) => {
                    let powers = &mut self.character.powers;
                    (powers.active, powers.elapsed) = (Some((power, hold)), 0.0);
                    powers.cooldowns[power as usize] = self.settings.limits(power).cooldown;
                    self.events.push(Event::PowerUsed { power });
                }
                Err(reason) => self.events.push(Event::PowerRefused { power, reason }),
            }
        }
        if self.character.powers.active != before {
            (
                self.character.steering_gain,
                self.character.rising,
                self.character.coyote,
            ) = (0.0, false, 0.0);
            self.feel();
        }
        // Between the floor and the wall that it is running into, gravity is steep to both.
        if self.character.powers.active() == Some(Power::SurfaceRun) {
            self.slopes.allow_steep_ground();
        }
    }

    fn wear_powers(&mut self) {
        let (powers, settings) = (&mut self.character.powers, self.settings);
        powers.cooldowns = powers.cooldowns.map(|seconds| count_down(seconds, self.dt));
        let drain = powers
            .active()
            .map_or(0.0, |power| settings.limits(power).drain);
        let change = if drain > 0.0 {
            drain
        } else {
            -settings.power_recharge
        };
        powers.spent = (powers.spent + change * self.dt / settings.power_energy).clamp(0.0, 1.0);
        powers.elapsed += self.dt;
        let Some((power, hold)) = powers.active else {
            return;
        };
        let (spent, elapsed) = (powers.spent, powers.elapsed);
        let endings = [
            (
                Reason::Reset,
                self.input.pressed.contains(Button::ResetGravity),
            ),
            (Reason::Area, self.is_in_refusing_area()),
            (
                Reason::Duration,
                settings
                    .limits(power)
                    .duration
                    .is_some_and(|most| elapsed + self.dt * 0.5 > most),
            ),
            (Reason::Energy, drain > 0.0 && spent >= 1.0),
            (Reason::NoSurface, hold.has_lost_its_surface(&self.body)),
        ];
        if let Some((reason, _)) = endings.into_iter().find(|&(_, applies)| applies) {
            self.character.powers.active = None;
            self.events.push(Event::PowerEnded { power, reason });
        }
    }

    fn is_in_refusing_area(&self) -> bool {
        self.around
            .gravity
            .refuses_powers(Query::new(self.body.center, self.body.time))
    }

    /// What `power` would hold on to if it were used now.
    fn grip(&self, power: Power) -> Result<Hold, Reason> {
        let (limits, powers) = (self.settings.limits(power), &self.character.powers);
        let refusals = [
            (Reason::KnockedDown, self.character.is_down()),
            (Reason::Area, self.is_in_refusing_area()),
            (Reason::Cooldown, powers.cooldown(power) > 0.0),
            (
                Reason::Energy,
                powers.energy() * self.settings.power_energy < limits.least_energy(),
            ),
        ];
        if let Some((reason, _)) = refusals.into_iter().find(|&(_, applies)| applies) {
            return Err(reason);
        }
        let (aim, up) = (
            self.input.aim.unwrap_or(self.character.facing),
            self.slopes.up,
        );
        let sight = |direction: Vec3| -> Result<Hit, Reason> {
            let eyes = self.body.center + self.body.up * self.body.span;
            let ray = Ray::new(eyes, direction, limits.range.unwrap_or(FAR));
            self.body
                .world
                .cast(&ray, self.body.time)
                .ok_or(Reason::NoSurface)
        };
        match power {
            Power::Directional if limits.range.is_none() => Ok(Hold::Fixed(aim)),
            Power::Directional => sight(aim).map(|_| Hold::Fixed(aim)),
            Power::Plane => Hold::plane(&sight(aim)?, self.settings.exact_plane, &self.body),
            Power::Tether => Hold::anchor(&sight(aim)?, &self.body),
            Power::Flip => sight(up).map(|_| Hold::Fixed(up)),
            Power::SurfaceRun => {
                let reach = limits.range.unwrap_or(PROBE_REACH);
                let has_surface =
                    limits.range.is_none() || !self.body.foot_probe(reach).contacts.is_empty();
                has_surface
                    .then_some(Hold::Probes { reach })
                    .ok_or(Reason::NoSurface)
            }
        }
    }
}
