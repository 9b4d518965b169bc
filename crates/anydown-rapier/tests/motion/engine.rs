//! The stage, played by rapier.

use anydown::Level;
use anydown::motion::{Character, ControllerKind, Events, Input, Settings};
use anydown_rapier::{ActorId, Physics};

use crate::stage::Stage;

pub(crate) struct Engine {
    pub(crate) physics: Physics,
    pub(crate) actor: ActorId,
}

impl Engine {
    pub(crate) fn new(level: &Level, controller: ControllerKind, character: Character) -> Self {
        let mut physics = Physics::new(level);
        Self {
            actor: physics
                .add_actor(controller, Settings::default(), character)
                .unwrap(),
            physics,
        }
    }
}

pub(crate) fn step(stage: &mut Stage, input: Input) -> Events {
    let (time, Engine { physics, actor: id }) = (stage.time(), &mut stage.engine);
    let actor = &mut physics[*id];
    (actor.character, actor.input) = (stage.character, input);
    if (actor.controller(), actor.settings()) != (stage.controller, &stage.settings) {
        actor
            .set_controller(stage.controller, stage.settings)
            .unwrap();
    }
    physics.step(&stage.level, time, stage.rate.recip());
    stage.character = physics[*id].character;
    physics[*id].events().clone()
}

pub(crate) fn anchor(stage: &mut Stage) -> Option<anydown::glam::Vec3> {
    stage
        .character
        .powers
        .anchor(&stage.level.world, stage.time())
}

/// Each loose body's pose in the turned world, in the scene's order.
pub(crate) fn body_poses(stage: &Stage) -> Vec<anydown::Pose> {
    stage
        .engine
        .physics
        .bodies()
        .map(|body| body.pose)
        .collect()
}
