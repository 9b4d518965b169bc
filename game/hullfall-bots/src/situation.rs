//! What a bot knows in one tick of a heist.

use anydown::Level;
use anydown::motion::{Button, Character, Input};
use hullfall_net::{Client, Frame, HeistView, PlayerView};
use hullfall_sim::heist::{EnemyView, GameMode, Layout};
use hullfall_sim::tuning::{DT, ticks};

pub(crate) struct Situation<'a> {
    pub(crate) tick: u64,
    pub(crate) mode: GameMode,
    pub(crate) level: &'a Level,
    pub(crate) layout: &'a Layout,
    pub(crate) heist: &'a HeistView,
    /// The bot's own character, as it is predicted.
    pub(crate) character: Character,
    pub(crate) teammates: &'a [PlayerView],
}

impl<'a> Situation<'a> {
    /// Returns the situation in `frame`, or `None` if the client is not playing a heist.
    pub(crate) fn new(client: &Client, frame: &'a Frame) -> Option<Self> {
        Some(Self {
            tick: (frame.later.time / DT).round() as u64,
            mode: frame.arena.heist_config()?.mode,
            level: frame.arena.level(),
            layout: frame.arena.layout()?,
            heist: frame.later.heist.as_ref()?,
            character: client.predicted()?.actor.character,
            teammates: frame.later.players.get(1..)?,
        })
    }

    /// Returns the scene time in seconds.
    pub(crate) fn time(&self) -> f64 {
        self.tick as f64 * DT
    }

    /// Returns the tick that is this many seconds from now.
    pub(crate) fn tick_after(&self, seconds: f32) -> u64 {
        self.tick + ticks(seconds)
    }

    pub(crate) fn enemy(&self, slot: u16) -> Option<&EnemyView> {
        let (_, enemy) = self
            .heist
            .enemies
            .iter()
            .find(|(other, _)| *other == slot)?;
        Some(enemy)
    }

    pub(crate) fn is_carrying_relic(&self) -> bool {
        self.heist.inventory.carrying.is_some()
    }

    /// Returns `input`, with a press that resets gravity if the bot is using a power.
    pub(crate) fn with_gravity_reset(&self, input: Input) -> Input {
        match self.character.powers.active() {
            Some(_) => input.press(Button::ResetGravity),
            None => input,
        }
    }
}
