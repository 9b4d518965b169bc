//! Gets the world that the host is playing: from the cache, from its recipe, or as a download.
//!
//! A large world takes longer to open than a connection would wait, so it is opened on another
//! thread.

use std::thread::JoinHandle;

use anydown::formats::Bundle;

use super::Client;
use super::replica::Replica;
use crate::World;
use crate::protocol::{DisconnectReason, MAX_CHAT_CHARS, ToHost, sanitize};
use crate::world::WorldId;

pub(super) type LoadingThread = JoinHandle<Result<World, DisconnectReason>>;

/// The world that the host has said it is playing.
pub(super) struct HostWorld {
    pub(super) number: u32,
    pub(super) id: WorldId,
    pub(super) run_id: u64,
}

impl Client {
    /// Leaves the current world, and starts to get the host's new one.
    pub(super) fn change_world(&mut self, host_world: HostWorld) {
        self.replica = None;
        self.loading = None;
        if self.cached(&host_world.id).is_none() {
            self.fetch_world(&host_world);
        }
        self.host_world = Some(host_world);
    }

    fn cached(&self, id: &WorldId) -> Option<&World> {
        self.cached_world.as_ref().filter(|world| world.id == *id)
    }

    /// Starts to make the world from its recipe, or asks for its files if it has none.
    fn fetch_world(&mut self, host_world: &HostWorld) {
        let expected_id = host_world.id.clone();
        let Some(recipe) = expected_id.recipe.clone() else {
            self.send(&ToHost::RequestScene {
                world_number: host_world.number,
            });
            return;
        };
        self.loading = Some(std::thread::spawn(move || {
            World::from_recipe(&recipe)
                .filter(|world| world.id == expected_id)
                .ok_or(DisconnectReason::VersionMismatch)
        }));
    }

    /// Starts to open the files that the host has sent.
    pub(super) fn load_scene(&mut self, bundle: Bundle) {
        let expected_id = self.host_world.as_ref().map(|world| world.id.clone());
        self.loading = Some(std::thread::spawn(move || {
            match bundle.open().and_then(World::from_loaded) {
                Ok(world) if Some(&world.id) == expected_id.as_ref() => Ok(world),
                Ok(_) => Err(DisconnectReason::ProtocolError),
                Err(problem) => {
                    let cause = sanitize(problem.cause(), MAX_CHAT_CHARS);
                    Err(DisconnectReason::InvalidScene(cause))
                }
            }
        }));
    }

    /// Blocks until the world that is being opened is ready, so that a simulated clock does not run
    /// on meanwhile.
    #[cfg(test)]
    pub(crate) fn wait_for_loading(&self) {
        while let Some(thread) = &self.loading
            && !thread.is_finished()
        {
            std::thread::sleep(std::time::Duration::from_micros(100));
        }
    }

    /// Enters the host's world and tells the host so, if the world has become available.
    pub(super) fn enter_world_if_loaded(&mut self) {
        if self.host_world.is_none() || self.replica.is_some() {
            return;
        }
        if let Some(thread) = self.loading.take_if(|thread| thread.is_finished()) {
            match thread.join() {
                Ok(Ok(world)) => self.cached_world = Some(world),
                Ok(Err(reason)) => self.disconnect(reason),
                Err(_) => self.disconnect(DisconnectReason::ProtocolError),
            }
        }
        if let Some(host_world) = &self.host_world
            && let Some(world) = self.cached(&host_world.id)
        {
            let world_number = host_world.number;
            self.replica = Some(Replica::new(host_world, world.arena.clone()));
            self.send(&ToHost::Loadout(self.loadout));
            self.send(&ToHost::Ready { world_number });
        }
    }
}
