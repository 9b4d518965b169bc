//! Getting the world that the host is playing. A large one takes longer to open than the connection
//! would wait, so that is done on another thread.

use std::thread::JoinHandle;

use anydown::formats::Bundle;

use super::{Client, Play};
use crate::World;
use crate::wire::{Farewell, MAX_CHAT, ToHost, plain};
use crate::world::WorldId;

impl Client {
    pub(super) fn find_world(&mut self, number: u32, id: WorldId) {
        (self.play, self.loading) = (None, None);
        if self.at_hand.as_ref().is_none_or(|world| world.id != id) {
            let wanted = id.clone();
            match id.recipe.clone() {
                Some(recipe) => {
                    let make = move || World::follow(&recipe).filter(|world| world.id == wanted);
                    self.loading =
                        Some(std::thread::spawn(move || make().ok_or(Farewell::Version)));
                }
                None => self.tell(&ToHost::WantContent { world: number }),
            }
        }
        self.wanted = Some((number, id));
    }

    pub(super) fn load(&mut self, bundle: Bundle) {
        let wanted = self.wanted.as_ref().map(|(_, id)| id.clone());
        self.loading = Some(std::thread::spawn(move || {
            let world = bundle.open().and_then(World::from_loaded);
            let world =
                world.map_err(|problem| Farewell::Scene(plain(problem.cause(), MAX_CHAT)))?;
            if Some(&world.id) == wanted.as_ref() {
                Ok(world)
            } else {
                Err(Farewell::Nonsense)
            }
        }));
    }

    /// Holds up a made-up clock until the scene that is being opened is ready.
    #[cfg(test)]
    pub(crate) fn wait_for_loading(&self) {
        while self
            .loading
            .as_ref()
            .is_some_and(|thread| !thread.is_finished())
        {
            std::thread::sleep(std::time::Duration::from_micros(100));
        }
    }

    pub(super) fn enter_world(&mut self) {
        let Some((number, id)) = self.wanted.clone().filter(|_| self.play.is_none()) else {
            return;
        };
        match self
            .loading
            .take_if(|thread| thread.is_finished())
            .map(JoinHandle::join)
        {
            Some(Ok(Ok(world))) => self.at_hand = Some(world),
            Some(Ok(Err(farewell))) => self.give_up(farewell),
            Some(Err(_)) => self.give_up(Farewell::Nonsense),
            None => {}
        }
        if let Some(world) = self.at_hand.as_ref().filter(|world| world.id == id) {
            self.play = Some(Play::new(world.arena.clone()));
            self.tell(&ToHost::Outfit(self.loadout));
            self.tell(&ToHost::Ready { world: number });
        }
    }
}
