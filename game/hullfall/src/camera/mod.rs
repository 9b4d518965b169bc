//! The camera: first or third person behind the player, behind a teammate, or drifting behind the menu.
//!
//! In every frame, [`follow`] does the following:
//!
//! 1. It moves the toolkit's camera rig after the player, and offsets it over their shoulder.
//! 2. It replaces that with the spectator's or the backdrop's camera, where one of those applies.
//! 3. It raycasts through the crosshair to find the player's aim.
//! 4. It adds head bob and screen shake, and widens the field of view with speed.

mod aim;
mod shake;
mod spectator;

use anydown::collision::{Collision, Ray};
use anydown::glam;
use anydown::motion::{CameraRig, CameraSettings, Character, ControllerKind};
use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::Tonemapping;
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

/// The position of a third-person camera.
struct Boom {
    /// The distance behind the player, in metres.
    distance: f32,
    /// The height over the player's eyes, in metres.
    rise: f32,
}

const FIRST_PERSON: Boom = Boom {
    distance: 0.0,
    rise: 0.0,
};
const SANDBOX_BOOM: Boom = Boom {
    distance: 6.5,
    rise: 0.9,
};
const HEIST_BOOM: Boom = Boom {
    distance: 4.0,
    rise: 0.5,
};

/// The camera's offset to the right of a player who has a weapon, in metres.
const SHOULDER_OFFSET: f32 = 0.75;
/// The radius of the sphere cast that keeps that offset out of walls, in metres.
const SHOULDER_PROBE_RADIUS: f32 = 0.12;
/// The speed at which that offset returns after a wall has pushed it in, in metres a second.
const SHOULDER_RETURN_SPEED: f32 = 2.0;

/// The look angles at a spawn in the sandbox, in degrees left and up.
const SPAWN_LOOK: Vec2 = Vec2::new(0.0, -16.0);
/// The look angles at a spawn inside a sphere, where the scenery is overhead, in degrees left and up.
const SPAWN_LOOK_IN_SPHERE: Vec2 = Vec2::new(0.0, 16.0);

/// The time after the player last looked around before the camera swings in behind a skater, in seconds.
const CHASE_DELAY: f32 = 0.8;
/// The rate of that swing for each metre a second of speed, per second.
const CHASE_RATE_PER_SPEED: f32 = 0.45;
/// The highest rate of that swing, per second.
const MAX_CHASE_RATE: f32 = 4.0;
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
    /// The camera's current offset to the right of the rig, in metres.
    shoulder_offset: f32,
    /// The degrees left and up to turn by when the rig next snaps to the player.
    pending_look: Option<Vec2>,
    seconds_since_look: f32,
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
            rig: CameraRig::new(CameraSettings::default()).expect("the defaults are valid"),
            transform: Transform::IDENTITY,
            focal_length: 1.0,
            aim: Aim::default(),
            spectator: Spectator::default(),
            shake: ScreenShake::default(),
            bob: HeadBob::default(),
            shoulder_offset: SHOULDER_OFFSET,
            pending_look: Some(look.unwrap_or(spawn_look(session))),
            seconds_since_look: 0.0,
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
        if degrees != Vec2::ZERO {
            self.rig.look(-degrees.x, degrees.y);
            self.seconds_since_look = 0.0;
        }
    }

    fn configure_rig(&mut self, settings: &Settings, session: &Session) {
        let boom = if settings.first_person {
            FIRST_PERSON
        } else if session.is_sandbox() {
            SANDBOX_BOOM
        } else {
            HEIST_BOOM
        };
        let mut rig_settings = self.rig.settings();
        rig_settings.distance = boom.distance;
        rig_settings.rise = boom.rise;
        rig_settings.turn_time = settings.turn_time;
        self.rig
            .set_settings(rig_settings)
            .expect("the profile keeps its numbers in range");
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

    /// Swings the rig round behind something that travels at `velocity`.
    fn chase(&mut self, velocity: glam::Vec3, dt: f32) {
        let horizontal = velocity.reject_from_normalized(self.rig.up());
        let rate = (horizontal.length() * CHASE_RATE_PER_SPEED).min(MAX_CHASE_RATE);
        let yaw = self.yaw_to(horizontal).to_degrees();
        self.rig.look(yaw * (1.0 - (-dt * rate).exp()), 0.0);
    }

    /// Moves the rig after the player, and returns its pose.
    fn update_rig(&mut self, session: &Session, character: &Character) -> Transform {
        let dt = session.dt();
        let actor = session.local_actor();
        // These surroundings leave out loose bodies, so a crate that passes behind the player does not jerk the camera in.
        let surroundings = session.level().surroundings(session.time(), dt.into());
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
        self.seconds_since_look += dt;
        if actor.controller() == ControllerKind::Skater
            && character.ground.is_some()
            && self.seconds_since_look > CHASE_DELAY
        {
            self.chase(character.velocity - character.ground_velocity, dt);
        }
        let autopilot_look = session.status.autopilot_look_direction;
        if let Some(look) = self.pending_look.take() {
            self.rig.cut();
            self.rig.follow(character, actor.settings(), &surroundings);
            if let Some(direction) = autopilot_look {
                self.turn_toward(direction, 1.0);
            }
            self.rig.look(look.x, look.y);
        }
        if let Some(direction) = autopilot_look {
            self.turn_toward(direction, 1.0 - (-AUTOPILOT_TURN_RATE * dt).exp());
        }
        self.rig
            .follow(character, actor.settings(), &surroundings)
            .to_bevy()
    }

    /// Moves `pose` to the right as far as there is room, so that the avatar does not hide what is aimed at.
    fn over_the_shoulder(&mut self, pose: Transform, session: &Session) -> Transform {
        let probe = Ray::new(
            to_anydown(pose.translation),
            to_anydown(*pose.right()),
            SHOULDER_OFFSET,
        )
        .radius(SHOULDER_PROBE_RADIUS);
        let max_offset = if session.is_sandbox() || self.is_first_person() {
            0.0
        } else {
            let hit = session.level().world.cast(&probe, session.time());
            hit.map_or(SHOULDER_OFFSET, |hit| hit.distance)
        };
        self.shoulder_offset =
            (self.shoulder_offset + session.dt() * SHOULDER_RETURN_SPEED).min(max_offset);
        pose.with_translation(probe.at(self.shoulder_offset).to_bevy())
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
    commands.spawn((
        Camera3d::default(),
        Projection::from(projection),
        Hdr,
        Tonemapping::TonyMcMapface,
        grading,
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
fn target_fov(speed: f32, settings: &Settings) -> f32 {
    let kick = (speed - FOV_KICK_MIN_SPEED) / (FOV_KICK_MAX_SPEED - FOV_KICK_MIN_SPEED);
    let kick = kick.clamp(0.0, 1.0) * f32::from(settings.shake);
    (settings.field_of_view + MAX_FOV_KICK * kick).to_radians()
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

    view.configure_rig(settings, &session);
    let rig_pose = view.update_rig(&session, &character);
    let own_pose = view.over_the_shoulder(rig_pose, &session);
    let spectator_pose = view.spectator.update(&session, view.transform.rotation);
    view.transform = if session.is_backdrop {
        backdrop_pose(&session, time.elapsed_secs())
    } else {
        spectator_pose.unwrap_or(own_pose)
    };
    view.aim = Aim::through_crosshair(
        to_anydown(view.position()),
        view.rig.aim(),
        &character,
        &session,
    );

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
            &target_fov(speed, settings),
            FOV_SMOOTHING,
            time.delta_secs(),
        );
        view.focal_length = 1.0 / (projection.fov * 0.5).tan();
    }
}
