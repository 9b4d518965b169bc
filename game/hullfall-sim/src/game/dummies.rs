//! Dummies: characters that nobody controls, for players to push, shove and stand on.

use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind};
use anydown::{Pose, Scene};
use anydown_rapier::{Actor, ActorId, Physics};
use serde::Serialize;

use super::Game;
use super::zones::Zone;
use crate::void::VoidCheck;
use crate::{CharacterId, DummyId, goals, tuning};

/// The tag of a marker at which a dummy stands.
const TAG: &str = "dummy";
/// The most dummies in a scene. Further markers are ignored.
const MAX_DUMMIES: usize = 16;

/// What the game keeps for a dummy, apart from its actor in zone 0.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Dummy {
    /// The index of its marker in the scene.
    marker: usize,
    actor: ActorId,
    spawn_count: u8,
    void_check: VoidCheck,
}

/// Adds an actor that stands at a marker, and faces along its −Z axis.
fn add_actor(scene: &Scene, marker: usize, physics: &mut Physics, time: f64) -> ActorId {
    let Pose { position, rotation } = scene.markers[marker].placement.at_time(time).pose;
    let character = Character::new(position, rotation * Vec3::NEG_Z);
    physics
        .add_actor(ControllerKind::Walker, tuning::player(), character)
        .expect("the tuning has been checked")
}

impl Game {
    /// Puts a dummy at each of their markers, in a zone 0 that has none.
    pub(super) fn spawn_dummies(&mut self) {
        let time = self.time();
        let Zone { arena, physics } = self.load_zone(0);
        let scene = &arena.level().scene;
        let dummies = goals::markers_tagged(scene, TAG)
            .take(MAX_DUMMIES)
            .map(|(marker, _)| Dummy {
                marker,
                actor: add_actor(scene, marker, physics, time),
                spawn_count: 0,
                void_check: VoidCheck::default(),
            });
        self.dummies = dummies.collect();
    }

    /// Heals the dummies, and returns each one that is lost to its marker.
    pub(super) fn update_dummies(&mut self) {
        let time = self.time();
        let Some(Zone { arena, physics }) = self.zones.get_mut(&0) else {
            return;
        };
        let level = arena.level();
        for dummy in &mut self.dummies {
            physics[dummy.actor].character.health = tuning::MAX_HEALTH;
            if goals::is_in_kill_zone(&level.scene, &physics[dummy.actor], time)
                || dummy.void_check.step(level, physics, dummy.actor, time)
            {
                physics.remove_actor(dummy.actor);
                dummy.actor = add_actor(&level.scene, dummy.marker, physics, time);
                dummy.spawn_count = dummy.spawn_count.wrapping_add(1);
                dummy.void_check = VoidCheck::default();
            }
        }
    }

    /// Returns every dummy, in the order of their markers. All of them are in zone 0.
    pub fn dummies(&self) -> impl Iterator<Item = (DummyId, &Actor)> {
        let actors = self
            .dummies
            .iter()
            .map(|dummy| &self.physics()[dummy.actor]);
        (0..).map(DummyId).zip(actors)
    }

    /// Returns every player, and then every dummy.
    pub fn characters(&self) -> impl Iterator<Item = (CharacterId, &Actor)> {
        let players = self.players().map(|(id, actor)| (id.into(), actor));
        players.chain(self.dummies().map(|(id, actor)| (id.into(), actor)))
    }

    /// Returns a character's actor in the physics of [its zone](Self::zone_of).
    pub fn actor_id(&self, id: CharacterId) -> Option<ActorId> {
        match id {
            CharacterId::Player(id) => Some(self.seats[id.index()].player.as_ref()?.actor),
            CharacterId::Dummy(id) => Some(self.dummy(id)?.actor),
        }
    }

    pub(super) fn dummy_spawn_count(&self, id: DummyId) -> u8 {
        self.dummy(id).map_or(0, |dummy| dummy.spawn_count)
    }

    fn dummy(&self, id: DummyId) -> Option<&Dummy> {
        self.dummies.get(usize::from(id.0))
    }
}
