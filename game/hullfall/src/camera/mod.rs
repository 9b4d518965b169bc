//! The camera: first or third person behind the player, behind a teammate, or drifting behind the menu.
//!
//! In every frame, [`follow`] does the following:
//!
//! 1. It moves the toolkit's camera rig after the player, or after the vehicle that they drive.
//! 2. It replaces that with the spectator's or the backdrop's camera, where one of those applies.
//! 3. It raycasts through the crosshair to find the player's aim.
//! 4. It adds head bob and screen shake, and widens the field of view with speed and at a shift.

mod aim;
mod rig;
mod shake;
mod spectator;

use anydown::glam;
use anydown::motion::{CameraRig, Character};
use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::pbr::DistanceFog;
use bevy::prelude::*;
use bevy::render::view::{ColorGrading, ColorGradingGlobal};
use bevy_anydown::{ToBevy, to_anydown};
use hullfall_profile::Settings;

use self::aim::Aim;
use self::shake::{HeadBob, ScreenShake};
use self::spectator::Spectator;
use crate::base::FramePhase;
use crate::session::Session;
use crate::session::saves::Saves;

/// The look angles at a spawn in the sandbox, in degrees left and up.
const SPAWN_LOOK: Vec2 = Vec2::new(0.0, -16.0);
/// The look angles at a spawn inside a sphere, where the scenery is overhead, in degrees left and up.
const SPAWN_LOOK_IN_SPHERE: Vec2 = Vec2::new(0.0, 16.0);

/// The rate at which the camera turns to where a bot is looking, per second.
const AUTOPILOT_TURN_RATE: f32 = 5.0;
/// The rate at which the camera turns behind the menu, in radians a second.
const BACKDROP_TURN_RATE: f32 = 0.012;
/// The camera's distance from the sphere's centre behind the menu, as a fraction of the radius.
const BACKDROP_DISTANCE: f32 = 0.84;

/// The distance to the near clipping plane, in metres.
const NEAR_PLANE: f32 = 0.08;
/// The distance to the far clipping plane, in metres.
const FAR_PLANE: f32 = 1e5;
/// The vertical field of view from which the camera eases to the player's setting, in radians.
const INITIAL_FOV: f32 = 1.08;
/// The most that speed adds to the field of view, in degrees.
const MAX_FOV_KICK: f32 = 12.0;
/// The speed at which the field of view starts to widen, in metres a second.
const FOV_KICK_MIN_SPEED: f32 = 8.0;
/// The speed at which the field of view is widest, in metres a second.
const FOV_KICK_MAX_SPEED: f32 = 30.0;
/// The rate at which the field of view approaches its target, per second.
const FOV_SMOOTHING: f32 = 4.0;
/// The factor by which colour grading raises saturation.
const SATURATION: f32 = 1.15;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, follow.in_set(FramePhase::Follow));
}

/// The state of the camera.
#[derive(Resource)]
pub(crate) struct View {
    pub(crate) rig: CameraRig,
    /// The camera's pose in this frame.
    pub(crate) transform: Transform,
    /// The distance to the image plane, in halves of the screen's height.
    pub(crate) focal_length: f32,
    pub(crate) aim: Aim,
    pub(crate) spectator: Spectator,
    pub(crate) shake: ScreenShake,
    pub(crate) bob: HeadBob,
    /// The degrees left and up to turn by when the rig next snaps to the player.
    pending_look: Option<Vec2>,
    /// The player's spawn count in the last frame, which changes when they respawn.
    spawn_count: Option<u8>,
}

fn spawn_look(session: &Session) -> Vec2 {
    if !session.is_sandbox() {
        Vec2::ZERO
    } else if session.arena().chain().is_some() {
        SPAWN_LOOK_IN_SPHERE
    } else {
        SPAWN_LOOK
    }
}

impl View {
    /// Creates the view for a new game. `look` replaces the usual first look angles, in degrees left and up.
    pub(crate) fn new(look: Option<Vec2>, session: &Session) -> Self {
        Self {
            rig: CameraRig::default(),
            transform: Transform::IDENTITY,
            focal_length: 1.0,
            aim: Aim::default(),
            spectator: Spectator::default(),
            shake: ScreenShake::default(),
            bob: HeadBob::default(),
            pending_look: Some(look.unwrap_or(spawn_look(session))),
            spawn_count: None,
        }
    }

    pub(crate) fn position(&self) -> Vec3 {
        self.transform.translation
    }

    /// Converts a point from the world to the camera's frame.
    pub(crate) fn to_local(&self, point: Vec3) -> Vec3 {
        self.direction_to_local(point - self.position())
    }

    /// Converts a direction from the world to the camera's frame.
    pub(crate) fn direction_to_local(&self, direction: Vec3) -> Vec3 {
        self.transform.rotation.inverse() * direction
    }

    /// Returns whether the rig has snapped to the player. Until it has, its heading means nothing.
    pub(crate) fn is_tracking_player(&self) -> bool {
        self.pending_look.is_none()
    }

    pub(crate) fn is_first_person(&self) -> bool {
        self.rig.settings().distance == 0.0
    }

    /// Turns the camera by these degrees to the right and upward.
    pub(crate) fn look(&mut self, degrees: Vec2) {
        self.rig.look(-degrees.x, degrees.y);
    }

    /// Returns the angle in radians from the rig's heading to `direction`, which is positive to the left.
    fn yaw_to(&self, direction: glam::Vec3) -> f32 {
        let heading = self.rig.heading();
        heading
            .cross(direction)
            .dot(self.rig.up())
            .atan2(heading.dot(direction))
    }

    /// Turns the rig this `fraction` of the way toward looking along `direction`.
    fn turn_toward(&mut self, direction: glam::Vec3, fraction: f32) {
        let up = self.rig.up();
        let pitch_of = |direction: glam::Vec3| direction.dot(up).clamp(-1.0, 1.0).asin();
        // Yaw counts for less near the poles, where a small change of direction would spin the view.
        let yaw = self.yaw_to(direction) * direction.reject_from(up).length().sqrt();
        let pitch = pitch_of(direction) - pitch_of(self.rig.aim());
        self.rig
            .look(yaw.to_degrees() * fraction, pitch.to_degrees() * fraction);
    }

    /// Moves the rig after the player, and returns its pose.
    fn update_rig(&mut self, session: &Session, character: &Character) -> Transform {
        let dt = session.dt();
        let spawn_count = session.local_player().spawn_count;
        let has_respawned = self
            .spawn_count
            .replace(spawn_count)
            .is_some_and(|old| old != spawn_count);
        if has_respawned {
            self.pending_look.get_or_insert(spawn_look(session));
        }
        if let Some(offset) = session.origin_shift {
            self.rig.rebase(offset);
        }
        let autopilot_look = session.status.autopilot_look_direction;
        if let Some(look) = self.pending_look.take() {
            self.rig.cut();
            rig::follow(&mut self.rig, session, character);
            if let Some(direction) = autopilot_look {
                self.turn_toward(direction, 1.0);
            }
            self.rig.look(look.x, look.y);
        }
        if let Some(direction) = autopilot_look {
            self.turn_toward(direction, 1.0 - (-AUTOPILOT_TURN_RATE * dt).exp());
        }
        rig::follow(&mut self.rig, session, character).to_bevy()
    }
}

fn spawn(mut commands: Commands) {
    let projection = PerspectiveProjection {
        near: NEAR_PLANE,
        far: FAR_PLANE,
        fov: INITIAL_FOV,
        ..default()
    };
    let grading = ColorGrading {
        global: ColorGradingGlobal {
            post_saturation: SATURATION,
            ..default()
        },
        ..default()
    };
    // Every lit shader depends on whether the camera has fog, so it has it from the start, even in space.
    let fog = DistanceFog {
        color: Color::NONE,
        ..default()
    };
    commands.insert_resource(ClearColor(Color::BLACK));
    commands.spawn((
        Camera3d::default(),
        Projection::from(projection),
        Hdr,
        Tonemapping::TonyMcMapface,
        grading,
        fog,
    ));
}

/// Returns the camera's pose behind the title menu, where it slowly pans round the inside of the sphere.
fn backdrop_pose(session: &Session, seconds: f32) -> Transform {
    let spawn = session.level().spawn(0.0);
    let radius = session.arena().chain().map_or(1.0, |chain| chain.radius());
    let up = -spawn.position.normalize_or_zero().to_bevy();
    let forward = spawn.facing.to_bevy();
    let pan = Quat::from_axis_angle(up, seconds * BACKDROP_TURN_RATE);
    let look_direction = pan * (forward + up * 0.5);
    let tilted_up = up + pan * forward.cross(up) * 0.2;
    Transform::from_translation(up * radius * -BACKDROP_DISTANCE)
        .looking_to(look_direction, tilted_up)
}

/// Returns the field of view in radians for a player who moves at `speed`.
fn target_fov(speed: f32, settings: &Settings, rig: &CameraRig) -> f32 {
    let kick = (speed - FOV_KICK_MIN_SPEED) / (FOV_KICK_MAX_SPEED - FOV_KICK_MIN_SPEED);
    let kick = kick.clamp(0.0, 1.0) * f32::from(settings.shake);
    (rig.field_of_view(settings.field_of_view) + MAX_FOV_KICK * kick).to_radians()
}

pub(crate) fn follow(
    session: Res<Session>,
    saves: Res<Saves>,
    time: Res<Time>,
    mut view: ResMut<View>,
    camera: Single<(&mut Transform, &mut Projection), With<Camera3d>>,
) {
    let view = &mut *view;
    let settings = saves.settings();
    let character = session.local_character();

    rig::configure(&mut view.rig, settings, &session);
    let own_pose = view.update_rig(&session, &character);
    let spectator_pose = view.spectator.update(&session);
    view.transform = if session.is_backdrop {
        backdrop_pose(&session, time.elapsed_secs())
    } else {
        spectator_pose.unwrap_or(own_pose)
    };
    view.aim = if view.rig.is_side_on() {
        Aim::straight_ahead(&character)
    } else {
        Aim::through_crosshair(
            to_anydown(view.position()),
            view.rig.aim(),
            &character,
            &session,
        )
    };

    view.bob.update(&character, settings.bob, session.dt());
    if view.is_first_person() {
        view.transform.translation += view.transform.rotation * view.bob.offset.extend(0.0);
    }
    view.transform.rotation *= view
        .shake
        .update(settings.shake, session.time(), session.dt());

    let (mut transform, mut projection) = camera.into_inner();
    *transform = view.transform;
    if let Projection::Perspective(projection) = &mut *projection {
        let speed = (character.velocity - character.ground_velocity).length();
        projection.fov.smooth_nudge(
            &target_fov(speed, settings, &view.rig),
            FOV_SMOOTHING,
            time.delta_secs(),
        );
        projection.fov += view
            .shake
            .take_zoom(settings.shake, session.dt())
            .to_radians();
        view.focal_length = 1.0 / (projection.fov * 0.5).tan();
    }
}
