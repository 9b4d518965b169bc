//! A third-person camera that follows an actor, whichever way is up.

use std::ops::Deref;

use anydown::collision::Collision;
use anydown::motion::{CameraRig, CameraSettings, Surroundings};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::world::ExternalPhysics;
use crate::{Actor, GravityWorld, ToBevy};

/// How far a new camera stays behind its actor, in metres.
const DEFAULT_DISTANCE: f32 = 7.0;
/// How far a new camera is raised above its actor's eyes, in metres.
const DEFAULT_RISE: f32 = 1.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        update_cameras
            .run_if(not(resource_exists::<ExternalPhysics>))
            .before(TransformSystems::Propagate),
    );
}

/// Keeps a camera behind an [`Actor`], upright in its gravity and out of walls.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[non_exhaustive]
pub struct FollowCamera {
    /// The entity of the actor that the camera follows.
    pub target: Entity,
    /// The camera's rig. Turn it with `look`, and change its distance or its turn time with
    /// `set_settings`.
    pub rig: CameraRig,
}

impl FollowCamera {
    /// Creates a third-person camera that follows `target`.
    pub fn new(target: Entity) -> Self {
        let mut settings = CameraSettings::default();
        settings.distance = DEFAULT_DISTANCE;
        settings.rise = DEFAULT_RISE;
        Self {
            target,
            rig: CameraRig::new(settings).expect("the default settings are valid"),
        }
    }
}

/// Everything that is needed to move the follow cameras, except their collision.
#[derive(SystemParam)]
pub(crate) struct Cameras<'w, 's> {
    world: Res<'w, GravityWorld>,
    frame_time: Res<'w, Time>,
    fixed_time: Res<'w, Time<Fixed>>,
    actors: Query<'w, 's, &'static Actor>,
    cameras: Query<'w, 's, (Entity, &'static mut FollowCamera, &'static mut Transform)>,
}

impl Cameras<'_, '_> {
    /// Moves each camera to follow its target. `collision_for(camera, target)` returns the
    /// collision that the camera must stay out of.
    pub(crate) fn follow<C: Collision, R: Deref<Target = C>>(
        &mut self,
        collision_for: impl Fn(Entity, Entity) -> R,
    ) {
        let time = self.world.interpolated_time(&self.fixed_time);
        for (entity, mut camera, mut transform) in &mut self.cameras {
            let Ok(actor) = self.actors.get(camera.target) else {
                continue;
            };
            let Some(character) = actor.interpolated(self.fixed_time.overstep_fraction()) else {
                continue;
            };
            let collision = collision_for(entity, camera.target);
            let surroundings = Surroundings::new(
                &self.world.level().field,
                &*collision,
                time,
                self.frame_time.delta_secs_f64(),
            );
            *transform = camera
                .rig
                .follow(&character, actor.settings(), &surroundings)
                .to_bevy();
        }
    }
}

/// Moves the cameras, keeping them out of the built-in collision.
fn update_cameras(mut cameras: Cameras, world: Res<GravityWorld>) {
    let collision = &world.level().world;
    cameras.follow(|_, _| collision);
}
