//! Runs a [`Stage`] with rapier. The avian tests have a module with the same interface.

use anydown::actor::Actor;
use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Events, Input, Settings};
use anydown::{Level, Pose};
use anydown_rapier::{ActorId, Physics};

use crate::stage::Stage;

/// Whether a character with no skeleton of its own becomes a jointed ragdoll.
pub(crate) const HAS_JOINTED_RAGDOLLS: bool = true;

pub(crate) struct Engine {
    pub(crate) physics: Physics,
    pub(crate) actor: ActorId,
}

impl Engine {
    pub(crate) fn new(level: &Level, controller: ControllerKind, character: Character) -> Self {
        let mut physics = Physics::new(level);
        let actor = physics
            .add_actor(controller, Settings::default(), character)
            .unwrap();
        Self { physics, actor }
    }
}

pub(crate) fn step(stage: &mut Stage, input: Input) -> Events {
    let time = stage.time();
    let Engine { physics, actor: id } = &mut stage.engine;
    let actor = &mut physics[*id];
    actor.character = stage.character;
    actor.input = input;
    if actor.controller() != stage.controller || *actor.settings() != stage.settings {
        actor
            .set_controller(stage.controller, stage.settings)
            .unwrap();
    }
    physics.step(&stage.level, time, stage.rate.recip());
    stage.character = physics[*id].character;
    physics[*id].events().clone()
}

pub(crate) fn anchor(stage: &mut Stage) -> Option<Vec3> {
    stage
        .character
        .powers
        .anchor(&stage.level.world, stage.time())
}

/// Returns each loose body's pose in world space, in the scene's order.
pub(crate) fn body_poses(stage: &Stage) -> Vec<Pose> {
    stage
        .engine
        .physics
        .bodies()
        .map(|body| body.pose)
        .collect()
}

/// Runs several actors in one engine. The test owns their states between ticks.
pub(crate) struct Troupe {
    physics: Physics,
    ids: Vec<ActorId>,
}

impl Troupe {
    pub(crate) fn new(level: &Level) -> Self {
        Self {
            physics: Physics::new(level),
            ids: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, actor: &Actor) {
        let kind = actor.controller.kind();
        let settings = *actor.controller.settings();
        let id = self.physics.add_actor(kind, settings, actor.character);
        self.ids.push(id.unwrap());
    }

    pub(crate) fn step(&mut self, level: &Level, actors: &mut [Actor], time: f64, dt: f64) {
        for (actor, &id) in actors.iter().zip(&self.ids) {
            let copy = &mut self.physics[id];
            copy.character = actor.character;
            copy.input = actor.input;
            copy.authority = actor.authority;
            copy.channel.clone_from(&actor.channel);
        }
        self.physics.step(level, time, dt);
        for (actor, &id) in actors.iter_mut().zip(&self.ids) {
            actor.character = self.physics[id].character;
            actor.input = self.physics[id].input;
        }
    }
}

/// Returns whether the tests run at this tick rate, in Hz.
pub(crate) fn is_tested_at(_rate: &f64) -> bool {
    true
}
