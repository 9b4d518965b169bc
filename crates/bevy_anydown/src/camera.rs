use std::ops::Deref;

use anydown::collision::Collision;
use anydown::motion::{CameraRig, CameraSettings, Surroundings};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::actor::OtherCollision;
use crate::{Actor, GravityWorld, ToBevy};

pub(crate) fn plugin(app: &mut App) {
    let follow = |mut cameras: Cameras, world: Res<GravityWorld>| {
        let ground = &world.level().world;
        cameras.follow(|_, _| ground);
    };
    app.add_systems(
        PostUpdate,
        follow
            .run_if(not(resource_exists::<OtherCollision>))
            .before(TransformSystems::Propagate),
    );
}

/// Keeps a camera behind an [`Actor`], upright in its gravity and out of walls.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[non_exhaustive]
pub struct FollowCamera {
    /// The actor.
    pub target: Entity,
    /// Turn it with `look`, and change its distance or its turn time with `set_settings`.
    pub rig: CameraRig,
}

impl FollowCamera {
    /// In third person.
    pub fn new(target: Entity) -> Self {
        let mut settings = CameraSettings::default();
        (settings.distance, settings.rise) = (7.0, 1.0);
        Self {
            target,
            rig: CameraRig::new(settings).expect("these settings have a meaning"),
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Cameras<'w, 's> {
    world: Res<'w, GravityWorld>,
    time: Res<'w, Time>,
    fixed: Res<'w, Time<Fixed>>,
    actors: Query<'w, 's, &'static Actor>,
    cameras: Query<'w, 's, (Entity, &'static mut FollowCamera, &'static mut Transform)>,
}

impl Cameras<'_, '_> {
    /// Moves each camera. `collision_for` is given the camera's entity and its target's, and says what it must keep out of.
    pub(crate) fn follow<C: Collision, R: Deref<Target = C>>(
        &mut self,
        collision_for: impl Fn(Entity, Entity) -> R,
    ) {
        let time = self.world.shown_time(&self.fixed);
        for (entity, mut camera, mut transform) in &mut self.cameras {
            let Ok(actor) = self.actors.get(camera.target) else {
                continue;
            };
            let Some(shown) = actor.shown(self.fixed.overstep_fraction()) else {
                continue;
            };
            let collision = collision_for(entity, camera.target);
            let around = Surroundings::new(
                &self.world.level().field,
                &*collision,
                time,
                self.time.delta_secs_f64(),
            );
            *transform = camera
                .rig
                .follow(&shown, actor.settings(), &around)
                .to_bevy();
        }
    }
}
