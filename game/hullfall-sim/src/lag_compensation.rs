//! Lag compensation for players and loose bodies.
//!
//! A client draws everyone else slightly in the past, and its own input can reach the host late. So:
//!
//! 1. Each tick, the host records every player and loose body, and keeps [`MAX_REWIND`] ticks of that.
//! 2. A shot or a ping says how many ticks old the shooter's view was, and is tested against hitboxes
//!    rewound by that much. Each is in its [reference frame](crate::ReferenceFrame) as that is now,
//!    because that is where a client draws it.
//! 3. A late dodge says how many ticks ago it was pressed. If it would have caught a hard landing,
//!    the host rolls the player back to just before that landing.
//!
//! `heist/enemy/lag_compensation.rs` does the first two steps for enemies.

use std::collections::VecDeque;

use anydown::motion::{Character, Event, Stance};
use anydown::{Pose, Shape};
use anydown_rapier::Actor;
use serde::Serialize;

use crate::geometry::RAGDOLL_CENTER_HEIGHT;
use crate::reference_frame::{PastCharacter, Relative};
use crate::tuning::{DT, MAX_REWIND};

/// The radius in metres of a standing player's capsule hitbox.
const STANDING_HITBOX_RADIUS: f32 = 0.4;
/// The radius in metres of a ragdoll's sphere hitbox.
const RAGDOLL_HITBOX_RADIUS: f32 = 0.6;
/// Seconds that a timer needs to outlast the next tick, with half a tick of margin for rounding.
const OUTLASTS_A_TICK: f32 = DT as f32 * 1.5;

/// A player's recent ticks, newest first.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct PlayerHistory(VecDeque<PastTick>);

#[derive(Clone, Debug, Serialize)]
struct PastTick {
    /// The character at the start of the tick.
    start: PastCharacter,
    landed_hard: bool,
}

impl PlayerHistory {
    /// Records the tick that `actor` has just run, which it began as `before`.
    pub(crate) fn record(&mut self, before: PastCharacter, actor: &Actor) {
        let mut events = actor.events().iter();
        self.0.push_front(PastTick {
            start: before,
            landed_hard: events.any(|event| matches!(event, Event::HardLanding { .. })),
        });
        self.0.truncate(MAX_REWIND);
    }

    /// Returns the character as it was `ticks_ago`, or as long ago as is recorded, if that is in the past.
    pub(crate) fn rewind(&self, ticks_ago: usize) -> Option<&PastCharacter> {
        let index = ticks_ago.min(self.0.len()).checked_sub(1)?;
        Some(&self.0[index].start)
    }

    /// Returns the character of `actor`, with its dodge window open as if dodge had been pressed `ticks_ago`.
    ///
    /// If the window would have caught a hard landing, the character is rolled back to before it. It
    /// then lands again, and rolls. `carry` brings a past state to where its frame is now.
    pub(crate) fn with_late_dodge(
        &self,
        ticks_ago: usize,
        actor: &Actor,
        carry: impl Fn(&PastCharacter) -> Character,
    ) -> Character {
        let mut character = actor.character;
        if !(1..=self.0.len()).contains(&ticks_ago) {
            return character;
        }
        let at_press = &self.0[ticks_ago - 1].start.character;
        if at_press.timers.dodge_lockout > OUTLASTS_A_TICK || at_press.stance == Stance::Ragdoll {
            return character;
        }
        let settings = *actor.settings();
        let landing_index = (0..ticks_ago).rfind(|&index| self.0[index].landed_hard);
        let landing_ticks_ago = landing_index.map_or(0, |index| index + 1);
        // Timers count down as a tick begins, so they are set as they stood a tick earlier.
        let elapsed = (ticks_ago as f32 - landing_ticks_ago as f32 - 1.0) * DT as f32;
        let window_left = settings.dodge_window - elapsed;
        if let Some(index) = landing_index
            && window_left > OUTLASTS_A_TICK
        {
            character = carry(&self.0[index].start);
        }
        if character.stance != Stance::Ragdoll {
            let timers = &mut character.timers;
            timers.dodge = window_left.max(0.0);
            timers.dodge_lockout = (window_left + settings.dodge_lockout).max(0.0);
        }
        character
    }
}

/// Every loose body at the start of each recent tick, newest first.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct BodyHistory(VecDeque<Vec<Option<Relative>>>);

impl BodyHistory {
    /// Records the bodies before a tick moves them.
    pub(crate) fn record(&mut self, bodies: Vec<Option<Relative>>) {
        self.0.push_front(bodies);
        self.0.truncate(MAX_REWIND);
    }

    /// Returns the body at `index` as it was `ticks_ago`, if that is in the past and is recorded.
    pub(crate) fn rewind(&self, ticks_ago: usize, index: usize) -> Option<&Relative> {
        self.0.get(ticks_ago.checked_sub(1)?)?.get(index)?.as_ref()
    }
}

/// Returns the hitbox of a character of this height.
pub(crate) fn character_hitbox(character: &Character, height: f32) -> (Shape, Pose) {
    let (shape, center_height) = if character.stance == Stance::Ragdoll {
        (Shape::sphere(RAGDOLL_HITBOX_RADIUS), RAGDOLL_CENTER_HEIGHT)
    } else {
        let capsule = Shape::Capsule {
            radius: STANDING_HITBOX_RADIUS,
            height: height.max(STANDING_HITBOX_RADIUS * 2.0),
        };
        (capsule, height * 0.5)
    };
    let pose = Pose {
        position: character.position + character.up * center_height,
        rotation: character.rotation(),
    };
    (shape, pose)
}
