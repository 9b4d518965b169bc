//! A third-person camera that follows an actor, whichever way is up.

use anydown::Invalid;
use anydown::motion::{CameraRig, CameraSettings};
use anydown::space::FrameId;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::{Actor, ActorSurroundings, ToBevy, Vehicle};

/// How far a new camera stays behind its actor, in metres.
const DEFAULT_DISTANCE: f32 = 7.0;
/// How far a new camera is raised above its actor's eyes, in metres.
const DEFAULT_RISE: f32 = 1.0;
/// The follow lag of a new camera, in seconds.
const DEFAULT_LAG: f32 = 0.08;
/// A zone has let go of the field of view when that is within this many degrees of the usual one.
const MIN_FOV_CHANGE: f32 = 0.01;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        update_cameras
            .run_if(any_with_component::<FollowCamera>)
            .before(TransformSystems::Propagate),
    );
}

/// Keeps a camera behind an [`Actor`], upright in its gravity and out of walls. While the actor
/// drives a [`Vehicle`], the camera chases that.
///
/// It obeys each [`CameraVolume`](crate::CameraVolume). While one of those sets the field of view,
/// it changes the entity's perspective `Projection`, and afterwards it puts that back.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[non_exhaustive]
pub struct FollowCamera {
    /// The entity of the actor that the camera follows.
    pub target: Entity,
    /// The camera's rig. Turn it with `look`, read the stick through it with `steer`, and change it
    /// with `set_settings`.
    pub rig: CameraRig,
    /// The projection's own field of view in radians, while a zone overrides it.
    usual_fov: Option<f32>,
    /// The scene time that the camera last showed, in seconds.
    pub(crate) shown_time: f64,
}

impl FollowCamera {
    /// Creates a third-person camera that follows `target`.
    pub fn new(target: Entity) -> Self {
        let mut settings = CameraSettings::default();
        settings.distance = DEFAULT_DISTANCE;
        settings.rise = DEFAULT_RISE;
        settings.lag = DEFAULT_LAG;
        Self::with_settings(target, settings).expect("the default settings are valid")
    }

    /// Creates a camera with these settings that follows `target`.
    ///
    /// # Errors
    /// Returns an error if a setting is invalid.
    pub fn with_settings(target: Entity, settings: CameraSettings) -> Result<Self, Invalid> {
        Ok(Self {
            target,
            rig: CameraRig::new(settings)?,
            usual_fov: None,
            shown_time: 0.0,
        })
    }

    /// Returns the field of view in radians that should replace `current`, if it should change.
    fn next_fov(&mut self, current: f32) -> Option<f32> {
        let usual = self.usual_fov.unwrap_or(current).to_degrees();
        let wanted = self.rig.field_of_view(usual);
        if (wanted - usual).abs() < MIN_FOV_CHANGE {
            return self.usual_fov.take();
        }
        self.usual_fov.get_or_insert(current);
        Some(wanted.to_radians())
    }
}

#[derive(SystemParam)]
struct CameraInputs<'w, 's> {
    surroundings: ActorSurroundings<'w, 's>,
    frame_time: Res<'w, Time>,
    fixed_time: Res<'w, Time<Fixed>>,
    actors: Query<'w, 's, &'static Actor>,
    vehicles: Query<'w, 's, &'static Vehicle>,
    cameras: Query<'w, 's, (Entity, &'static FollowCamera)>,
}

impl CameraInputs<'_, '_> {
    /// Returns the rig and the transform of the camera on `entity` after this frame.
    fn follow(&self, entity: Entity, camera: &FollowCamera) -> Option<(CameraRig, Transform)> {
        let actor = self.actors.get(camera.target).ok()?;
        let character = actor.interpolated(self.fixed_time.overstep_fraction())?;
        let mut rig = camera.rig.clone();
        if let Some(pose) = character.vehicle().and_then(|id| self.chase(&mut rig, id)) {
            return Some((rig, pose));
        }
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

    /// Advances `rig` behind a vehicle, with settings that suit it for this frame only.
    fn chase(&self, rig: &mut CameraRig, id: FrameId) -> Option<Transform> {
        let vehicle = (self.vehicles.iter()).find(|vehicle| vehicle.definition().frame() == id)?;
        let state = vehicle.interpolated(self.fixed_time.overstep_fraction())?;
        let vehicle = vehicle.definition();
        let world = &self.surroundings.world;
        let time = world.interpolated_time(&self.fixed_time);
        let dt = self.frame_time.delta_secs_f64();

        let own_settings = rig.settings();
        rig.set_settings(vehicle.camera_settings(own_settings))
            .ok()?;
        let pose = rig.follow_vehicle(vehicle, &state, world.level(), time, dt);
        rig.set_settings(own_settings).ok()?;
        Some(pose.to_bevy())
    }
}

type CameraOutputs<'w, 's> = Query<
    'w,
    's,
    (
        &'static mut FollowCamera,
        &'static mut Transform,
        Option<&'static mut Projection>,
    ),
>;

/// Moves each camera to follow its target, and keeps it out of what that actor collides with.
fn update_cameras(mut params: ParamSet<(CameraInputs, CameraOutputs)>) {
    let inputs = params.p0();
    let time = (inputs.surroundings.world).interpolated_time(&inputs.fixed_time);
    let follow = |(entity, camera)| Some((entity, inputs.follow(entity, camera)?));
    let results = Vec::from_iter(inputs.cameras.iter().filter_map(follow));
    let mut outputs = params.p1();
    for (entity, (rig, pose)) in results {
        let Ok((mut camera, mut transform, projection)) = outputs.get_mut(entity) else {
            continue;
        };
        camera.rig = rig;
        camera.shown_time = time;
        *transform = pose;
        if let Some(mut projection) = projection
            && let Projection::Perspective(perspective) = &*projection
            && let Some(fov) = camera.next_fov(perspective.fov)
        {
            *projection = PerspectiveProjection {
                fov,
                ..*perspective
            }
            .into();
        }
    }
}
