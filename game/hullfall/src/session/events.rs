//! The events since the last frame, sorted by kind.

use anydown::glam::Vec3;
use anydown::motion::Event;
use hullfall_net::ClientEvent;
use hullfall_sim::GameEvent;
use hullfall_sim::heist::{CombatEvent, WeaponEvent};

/// Something that the local player did with a weapon, as the client predicted it.
pub(crate) struct WeaponUse {
    pub(crate) event: WeaponEvent,
    pub(crate) aim: Vec3,
    pub(crate) tick: u64,
}

pub(crate) struct ChatMessage {
    /// The sender's name. The game's own announcements have none.
    pub(crate) from: Option<String>,
    pub(crate) text: String,
}

#[derive(Default)]
pub(crate) struct FrameEvents {
    /// The local character's jumps, landings and uses of powers.
    pub(crate) movement: Vec<Event>,
    pub(crate) weapon: Vec<WeaponUse>,
    /// The shots, hits and explosions that the host has reported.
    pub(crate) combat: Vec<CombatEvent>,
    pub(crate) game: Vec<GameEvent>,
    pub(crate) chat: Vec<ChatMessage>,
}

impl FrameEvents {
    pub(super) fn sorted(events: Vec<ClientEvent>) -> Self {
        let mut sorted = Self::default();
        for event in events {
            match event {
                ClientEvent::Movement(event) => sorted.movement.push(event),
                ClientEvent::Weapon { event, aim, tick } => {
                    sorted.weapon.push(WeaponUse { event, aim, tick })
                }
                ClientEvent::Combat(event) => sorted.combat.push(event),
                ClientEvent::Game(event) => sorted.game.push(event),
                ClientEvent::Chat { from, text } => sorted.chat.push(ChatMessage { from, text }),
            }
        }
        sorted
    }
}
