//! A third-person camera that follows an actor, whichever way is up.

use anydown::motion::{CameraRig, CameraSettings};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::{Actor, ActorSurroundings, ToBevy};

/// How far a new camera stays behind its actor, in metres.
const DEFAULT_DISTANCE: f32 = 7.0;
/// How far a new camera is raised above its actor's eyes, in metres.
const DEFAULT_RISE: f32 = 1.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        update_cameras
            .run_if(any_with_component::<FollowCamera>)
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

#[derive(SystemParam)]
struct CameraInputs<'w, 's> {
    surroundings: ActorSurroundings<'w, 's>,
    frame_time: Res<'w, Time>,
    fixed_time: Res<'w, Time<Fixed>>,
    actors: Query<'w, 's, &'static Actor>,
    cameras: Query<'w, 's, (Entity, &'static FollowCamera)>,
}

impl CameraInputs<'_, '_> {
    /// Returns the rig and the transform of the camera on `entity` after this frame.
    fn follow(&self, entity: Entity, camera: &FollowCamera) -> Option<(CameraRig, Transform)> {
        let actor = self.actors.get(camera.target).ok()?;
        let character = actor.interpolated(self.fixed_time.overstep_fraction())?;
        let mut rig = camera.rig.clone();
        let pose = self.surroundings.scope(|scope| {
            scope.with_viewer(camera.target, entity, |surroundings| {
                let mut frame = *surroundings;
                frame.time = self.surroundings.world.interpolated_time(&self.fixed_time);
                frame.dt = self.frame_time.delta_secs_f64();
                rig.follow(&character, actor.settings(), &frame)
            })
        });
        Some((rig, pose.to_bevy()))
    }
}

type CameraOutputs<'w, 's> = Query<'w, 's, (&'static mut FollowCamera, &'static mut Transform)>;

/// Moves each camera to follow its target, and keeps it out of what that actor collides with.
fn update_cameras(mut params: ParamSet<(CameraInputs, CameraOutputs)>) {
    let inputs = params.p0();
    let follow = |(entity, camera)| Some((entity, inputs.follow(entity, camera)?));
    let results = Vec::from_iter(inputs.cameras.iter().filter_map(follow));
    let mut outputs = params.p1();
    for (entity, (rig, pose)) in results {
        if let Ok((mut camera, mut transform)) = outputs.get_mut(entity) {
            camera.rig = rig;
            *transform = pose;
        }
    }
}
