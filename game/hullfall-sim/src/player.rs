use std::collections::VecDeque;

use anydown::motion::{Character, Event, Stance};
use anydown_rapier::{Actor, ActorId};
use serde::{Deserialize, Serialize};

use crate::tuning::{DT, MAX_REWIND};
use crate::void::Void;

/// One of the game's seats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub struct PlayerId(u8);

impl PlayerId {
    /// How many seats there are.
    pub const COUNT: usize = 8;
    /// The seat of one who plays alone.
    pub const FIRST: Self = Self(0);

    /// Every seat.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// From zero, and under [`Self::COUNT`].
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl TryFrom<u8> for PlayerId {
    type Error = &'static str;

    fn try_from(seat: u8) -> Result<Self, &'static str> {
        (usize::from(seat) < Self::COUNT)
            .then_some(Self(seat))
            .ok_or("there is no such seat")
    }
}

impl From<PlayerId> for u8 {
    fn from(player: PlayerId) -> u8 {
        player.0
    }
}

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Player {
    /// In the physics of its zone.
    pub(crate) actor: ActorId,
    pub(crate) zone: usize,
    pub(crate) void: Void,
    /// The first ticks on which it may next shoot or ping, and ask to respawn.
    pub(crate) next_sight: u64,
    pub(crate) next_respawn: u64,
    /// Newest first: how it began each of the last ticks, and whether it landed hard in it.
    past: VecDeque<(Character, bool)>,
}

impl Player {
    pub(crate) fn new(actor: ActorId, zone: usize) -> Self {
        Self {
            actor,
            zone,
            void: Void::default(),
            next_sight: 0,
            next_respawn: 0,
            past: VecDeque::new(),
        }
    }

    pub(crate) fn remember(&mut self, before: Character, actor: &Actor) {
        self.past.push_front((
            before,
            actor
                .events()
                .iter()
                .any(|event| matches!(event, Event::HardLanding { .. })),
        ));
        self.past.truncate(MAX_REWIND);
    }

    /// As it was this many ticks ago, or as long ago as is remembered.
    pub(crate) fn ago(&self, ticks: usize, now: &Character) -> Character {
        ticks
            .min(self.past.len())
            .checked_sub(1)
            .map_or(*now, |index| self.past[index].0)
    }

    /// Opens the dodge window as of `ago` ticks back. A hard landing that it would have caught is
    /// taken back: the player arrives again, and rolls.
    pub(crate) fn dodge_late(&self, ago: usize, actor: &mut Actor) {
        let (settings, Some((then, _))) = (*actor.settings(), self.past.get(ago.wrapping_sub(1)))
        else {
            return;
        };
        if then.timers.dodge_lockout > DT as f32 * 1.5 || then.stance == Stance::Ragdoll {
            return;
        }
        let landing = (0..ago).rev().find(|&index| self.past[index].1);
        // Timers count down as a tick begins, so they are set as they stood a tick earlier.
        let aged = (ago as f32 - landing.map_or(0.0, |index| index as f32 + 1.0) - 1.0) * DT as f32;
        let window = settings.dodge_window - aged;
        if let Some(index) = landing.filter(|_| window > DT as f32 * 1.5) {
            actor.character = self.past[index].0;
        }
        if actor.character.stance != Stance::Ragdoll {
            let timers = &mut actor.character.timers;
            (timers.dodge, timers.dodge_lockout) =
                (window.max(0.0), (window + settings.dodge_lockout).max(0.0));
        }
    }
}
