//! Where the game meets its heist: the orders that mean something else there, and the heist's tick.

use anydown::motion::ControllerKind;

use super::Game;
use crate::{News, Order, PlayerId, tuning};

impl Game {
    /// Returns whether the order has been dealt with.
    pub(super) fn obey_in_heist(&mut self, id: PlayerId, order: &Order) -> bool {
        if let Order::Outfit(loadout) = *order {
            self.seats[id.index()].loadout = loadout;
        }
        let (Some(heist), seat) = (&mut self.heist, &mut self.seats[id.index()]) else {
            return false;
        };
        match *order {
            Order::Join | Order::Return if seat.player.is_none() => {
                let is_back = heist.admit(id, seat.loadout, matches!(order, Order::Return));
                match seat.vacated.take().filter(|_| is_back) {
                    Some(kit) => {
                        self.seat(id, kit);
                        self.begin_life(id);
                    }
                    None => self.send_to_berth(id),
                }
            }
            Order::Leave => {
                heist.dismiss(id);
                return false;
            }
            Order::Act(acts) => heist
                .member(id)
                .into_iter()
                .for_each(|member| member.acts = acts),
            Order::Outfit(loadout) => heist.outfit(id, loadout),
            Order::Choose(choice) => heist.choose(id, choice),
            Order::Open => {
                let depth = heist.board().depth;
                let level = self.zone(depth).arena.level().clone();
                self.heist.iter_mut().for_each(|heist| heist.open(&level));
            }
            Order::Shoot(_) | Order::Use(_) | Order::Respawn => {}
            _ => return false,
        }
        true
    }

    /// Puts a player before the entry of the sphere that the heist has got to.
    pub(super) fn send_to_berth(&mut self, id: PlayerId) {
        let Some(heist) = &self.heist else { return };
        let kit = (
            ControllerKind::Walker,
            tuning::player(),
            heist.layout().berth(id),
            heist.board().depth,
        );
        self.unseat(id);
        self.seat(id, kit);
        self.begin_life(id);
    }

    #[cfg(test)]
    pub(crate) fn heist_mut(&mut self) -> &mut crate::heist::Heist {
        self.heist.as_mut().expect("a heist is being played")
    }

    pub(super) fn set_fixtures(&mut self) {
        let Some(heist) = &self.heist else { return };
        for (&index, zone) in &mut self.zones {
            zone.arena
                .set(heist.board().setting(index, self.tick), &mut zone.physics);
        }
    }

    pub(super) fn step_heist(&mut self) {
        let Some(mut heist) = self.heist.take() else {
            return;
        };
        let mut events = Vec::new();
        for (id, actor) in self.players() {
            events.extend(actor.events().iter().map(|&event| (id, event)));
            if let Some(member) = heist.member(id) {
                (member.character, member.zone) = (actor.character, self.around(id).0.zone());
            }
        }
        let fallen = heist.step(&self.zone(heist.board().depth).arena, &events);
        for id in PlayerId::all() {
            if let Some(((_, actor), member)) = self.player_mut(id).zip(heist.member(id)) {
                actor.character = member.character;
            }
        }
        self.news
            .extend(heist.take_notices().into_iter().map(News::Heist));
        self.heist = Some(heist);
        fallen.into_iter().for_each(|id| self.send_to_berth(id));
    }
}
