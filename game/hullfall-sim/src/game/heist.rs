//! Running the heist's part of a tick.

use super::Game;
use crate::{GameEvent, PlayerId};

impl Game {
    pub(super) fn open_sphere(&mut self) {
        let Some(heist) = &self.heist else { return };
        let level = self.load_zone(heist.status().depth).arena.level().clone();
        if let Some(heist) = &mut self.heist {
            heist.start_raid(&level);
        }
    }

    /// Sets each loaded zone's gates and chamber for the tick that is about to run.
    pub(super) fn update_mechanisms(&mut self) {
        let Some(heist) = &self.heist else { return };
        for (&index, zone) in &mut self.zones {
            let state = heist.status().mechanism_state(index, self.tick);
            zone.arena.set_mechanism_state(state, &mut zone.physics);
        }
    }

    /// Copies the players' characters into the heist, steps it, and copies them back.
    pub(super) fn step_heist(&mut self) {
        let Some(mut heist) = self.heist.take() else {
            return;
        };
        let mut movement_events = Vec::new();
        for (id, actor) in self.players() {
            movement_events.extend(actor.events().iter().map(|&event| (id, event)));
            if let Some(member) = heist.member_mut(id) {
                let (arena, _) = self.zone_of(id);
                member.character = actor.character;
                member.zone = arena.zone();
            }
        }

        let arena = &self.load_zone(heist.status().depth).arena;
        let to_respawn = heist.step(arena, &movement_events);

        for id in PlayerId::all() {
            if let Some((_, actor)) = self.player_mut(id)
                && let Some(member) = heist.member_mut(id)
            {
                actor.character = member.character;
            }
        }
        let heist_events = heist.take_events().into_iter();
        self.events.extend(heist_events.map(GameEvent::Heist));
        self.heist = Some(heist);
        for id in to_respawn {
            self.spawn_on_bridge(id);
        }
    }

    #[cfg(test)]
    pub(crate) fn heist_mut(&mut self) -> &mut crate::heist::Heist {
        self.heist.as_mut().expect("a heist is being played")
    }
}
