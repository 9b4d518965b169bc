use anydown::collision::Collision;
use anydown::motion::{CameraRig, CameraSettings, Surroundings};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::actor::OtherCollision;
use crate::{Actor, GravityWorld, ToBevy};

pub(crate) fn plugin(app: &mut App) {
    let follow = |mut cameras: Cameras| cameras.follow(None);
    app.add_systems(
        PostUpdate,
        follow.run_if(not(resource_exists::<OtherCollision>)).before(TransformSystems::Propagate),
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
        Self { target, rig: CameraRig::new(settings).expect("these settings have a meaning") }
    }
}

#[derive(SystemParam)]
pub(crate) struct Cameras<'w, 's> {
    world: Res<'w, GravityWorld>,
    time: Res<'w, Time>,
    fixed: Res<'w, Time<Fixed>>,
    actors: Query<'w, 's, &'static Actor>,
    cameras: Query<'w, 's, (&'static mut FollowCamera, &'static mut Transform)>,
}

impl Cameras<'_, '_> {
    /// Against `collision`, or with none, the world's own.
    pub(crate) fn follow(&mut self, collision: Option<&dyn Collision>) {
        let (level, part) = (self.world.level(), self.fixed.overstep_fraction());
        let time = self.world.time() - self.fixed.timestep().as_secs_f64() * f64::from(1.0 - part);
        let around = Surroundings::new(
            &level.field,
            collision.unwrap_or(&level.world),
            time,
            self.time.delta_secs_f64(),
        );
        for (mut camera, mut transform) in &mut self.cameras {
            if let Some((actor, shown)) =
                self.actors.get(camera.target).ok().and_then(|actor| Some((actor, actor.shown(part)?)))
            {
                *transform = camera.rig.follow(&shown, actor.settings(), &around).to_bevy();
            }
        }
    }
}
