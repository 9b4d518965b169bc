//! Cosmetic ragdolls for enemies that have been knocked down or killed.
//!
//! The simulation has only a capsule for each enemy. The window steps a physics world of its own, in
//! which each ragdoll is dragged along by that capsule.

use std::collections::BTreeMap;

use anydown::motion::{Character, ControllerKind, Settings};
use anydown_rapier::{Actor, ActorId, Authority, Physics};
use hullfall_sim::tuning::DT;

use super::EnemyId;
use crate::session::Session;

const MAX_RAGDOLLS: usize = 8;

/// The ragdolls in one zone of one game.
pub(super) struct Ragdolls {
    run_id: u64,
    zone: usize,
    physics: Physics,
    actors: BTreeMap<EnemyId, ActorId>,
    /// The time that has yet to be stepped, in seconds.
    accumulator: f64,
}

impl Ragdolls {
    pub(super) fn new(session: &Session) -> Self {
        Self {
            run_id: session.run_id(),
            zone: session.arena().zone(),
            physics: session.arena().fresh_physics(),
            actors: BTreeMap::new(),
            accumulator: 0.0,
        }
    }

    /// Returns whether these ragdolls belong to the zone and the game that are being played.
    pub(super) fn is_current(&self, session: &Session) -> bool {
        self.run_id == session.run_id() && self.zone == session.arena().zone()
    }

    /// Removes the ragdoll of every enemy that `keep` rejects.
    pub(super) fn retain(&mut self, keep: impl Fn(EnemyId) -> bool) {
        for (_, actor) in self.actors.extract_if(.., |&enemy, _| !keep(enemy)) {
            self.physics.remove_actor(actor);
        }
    }

    /// Steps the physics at the fixed tick rate until it has passed this frame's time.
    pub(super) fn step(&mut self, session: &Session) {
        if self.actors.is_empty() {
            self.accumulator = 0.0;
            return;
        }
        self.accumulator += f64::from(session.dt());
        while self.accumulator > 0.0 {
            self.physics
                .step(session.level(), session.time() - self.accumulator, DT);
            self.accumulator -= DT;
        }
    }

    /// Makes an enemy's ragdoll follow `character`, and returns it.
    ///
    /// An enemy gets a ragdoll when it goes down, if there is room, and keeps it until it has got up.
    pub(super) fn follow(
        &mut self,
        enemy: EnemyId,
        character: &Character,
        settings: Settings,
        is_down: bool,
    ) -> Option<&Actor> {
        if is_down && self.actors.len() < MAX_RAGDOLLS && !self.actors.contains_key(&enemy) {
            let id = self
                .physics
                .add_actor(ControllerKind::Walker, settings, *character)
                .ok()?;
            self.actors.insert(enemy, id);
        }
        let id = *self.actors.get(&enemy)?;
        if !is_down && self.physics[id].ragdoll_weight() == 0.0 {
            self.actors.remove(&enemy);
            self.physics.remove_actor(id);
            return None;
        }
        let actor = &mut self.physics[id];
        actor.character = *character;
        actor.authority = Authority::Shown(None);
        Some(actor)
    }
}
