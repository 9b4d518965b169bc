//! Passes the actors' events on to the game.

use anydown::AsVolumes;
use anydown::motion::Event as MotionEvent;
use bevy::prelude::*;

use crate::{Actor, GravityWorld};

/// Something that happened to an [`Actor`], such as a jump, a landing or the entry into a trigger.
///
/// Read it with a `MessageReader`, which gets the events of every tick that ran in the frame, or
/// observe it on the actor's entity.
#[derive(Message, EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActorEvent {
    /// The actor's entity.
    #[event_target]
    pub actor: Entity,
    /// What happened.
    pub event: MotionEvent,
    /// The entity of the trigger that was entered or left, the pad that was touched, or the ground that was landed on.
    pub other: Option<Entity>,
    /// The tag of that trigger, pad or ground. It is empty if there is none, or it has been despawned.
    pub tag: String,
}

impl ActorEvent {
    fn new(entity: Entity, actor: &Actor, event: MotionEvent, world: &GravityWorld) -> Self {
        let mut other = None;
        let mut tag = None;
        match event {
            MotionEvent::Entered { trigger, .. } | MotionEvent::Exited { trigger, .. } => {
                other = Entity::try_from_bits(trigger.0);
                tag = world
                    .as_volumes()
                    .trigger(trigger)
                    .map(|trigger| &trigger.tag);
            }
            MotionEvent::Launched { pad, .. } | MotionEvent::LaunchFailed { pad, .. } => {
                other = Entity::try_from_bits(pad.0);
                tag = world.as_volumes().find_pad(pad).map(|pad| &pad.tag);
            }
            MotionEvent::Landed { .. }
            | MotionEvent::HardLanding { .. }
            | MotionEvent::Rolled { .. } => {
                let surface = actor.character.ground.map(|ground| ground.surface);
                other = surface.and_then(|surface| world.surface_entity(surface));
                tag = other
                    .and_then(|ground| world.solid(ground))
                    .map(|solid| &solid.tag);
            }
            _ => {}
        }
        Self {
            actor: entity,
            event,
            other,
            tag: tag.cloned().unwrap_or_default(),
        }
    }
}

pub(super) fn publish(
    world: Res<GravityWorld>,
    actors: Query<(Entity, &Actor)>,
    mut messages: MessageWriter<ActorEvent>,
    mut commands: Commands,
) {
    for (entity, actor) in &actors {
        for &event in actor.events().iter() {
            let event = ActorEvent::new(entity, actor, event, &world);
            messages.write(event.clone());
            commands.trigger(event);
        }
    }
}
