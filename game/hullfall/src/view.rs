//! The camera.

use anydown::glam;
use anydown::motion::{CameraRig, CameraSettings, ControllerKind, Surroundings};
use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy::render::view::{ColorGrading, ColorGradingGlobal};
use bevy_anydown::ToBevy;

use crate::Phase;
use crate::session::Session;

/// Metres behind the player, and over their eyes, in third person.
const BOOM: (f32, f32) = (6.5, 0.9);
/// The seconds that a player can choose for the view to come upright after a shift.
const TURN_TIMES: [f32; 4] = [0.4, 0.7, 0.0, 0.2];
/// Degrees left and up at which the view begins.
const FIRST_LOOK: Vec2 = Vec2::new(0.0, -16.0);
/// The same inside a sphere, where what there is to see is overhead.
const FIRST_LOOK_INSIDE: Vec2 = Vec2::new(0.0, 16.0);
/// Degrees of view at rest, and at great speed.
const FIELD_OF_VIEW: (f32, f32) = (62.0, 76.0);
/// Seconds after the player last looked about before the view swings in behind a skater.
const CHASE_DELAY: f32 = 0.8;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, follow.in_set(Phase::Follow));
}

#[derive(Resource)]
pub(crate) struct View {
    pub(crate) rig: CameraRig,
    /// From the player's eyes to what is under the crosshair.
    pub(crate) aim: glam::Vec3,
    /// Where the camera is.
    pub(crate) eye: Transform,
    /// A turn that waits until the rig has found the player.
    opening: Option<Vec2>,
    since_look: f32,
    /// Which of the player's lives it is following.
    life: Option<u8>,
}

fn first_look(session: &Session) -> Vec2 {
    if session.arena().chain().is_some() { FIRST_LOOK_INSIDE } else { FIRST_LOOK }
}

impl View {
    pub(crate) fn new(look: Option<Vec2>, session: &Session) -> Self {
        let rig = CameraRig::new(CameraSettings::default()).expect("the defaults have a meaning");
        let opening = Some(look.unwrap_or(first_look(session)));
        let mut view = Self {
            rig,
            aim: glam::Vec3::NEG_Z,
            eye: Transform::IDENTITY,
            opening,
            since_look: 0.0,
            life: None,
        };
        view.tune(|settings| (settings.distance, settings.rise) = BOOM);
        view
    }

    fn tune(&mut self, change: impl FnOnce(&mut CameraSettings)) {
        let mut settings = self.rig.settings();
        change(&mut settings);
        self.rig.set_settings(settings).expect("the settings here have a meaning");
    }

    /// Turns by these degrees to the right and upward.
    pub(crate) fn look(&mut self, degrees: Vec2) {
        if degrees != Vec2::ZERO {
            self.rig.look(-degrees.x, degrees.y);
            self.since_look = 0.0;
        }
    }

    pub(crate) fn is_first_person(&self) -> bool {
        self.rig.settings().distance == 0.0
    }

    pub(crate) fn swap_person(&mut self) {
        let boom = if self.is_first_person() { BOOM } else { (0.0, 0.0) };
        self.tune(|settings| (settings.distance, settings.rise) = boom);
    }

    pub(crate) fn next_turn_time(&mut self) {
        let now = TURN_TIMES.iter().position(|&seconds| seconds == self.rig.settings().turn_time);
        self.tune(|settings| {
            settings.turn_time = TURN_TIMES[now.map_or(0, |now| (now + 1) % TURN_TIMES.len())]
        });
    }

    /// Swings round behind something that travels at `velocity`.
    fn chase(&mut self, velocity: glam::Vec3, dt: f32) {
        let (ahead, up) = (self.rig.heading(), self.rig.up());
        let level = velocity.reject_from_normalized(up);
        let off = ahead.cross(level).dot(up).atan2(ahead.dot(level)).to_degrees();
        self.rig.look(off * (1.0 - (-dt * (level.length() * 0.45).min(4.0)).exp()), 0.0);
    }
}

fn spawn(mut commands: Commands) {
    let lens = PerspectiveProjection { near: 0.08, far: 1e5, fov: FIELD_OF_VIEW.0.to_radians(), ..default() };
    let grading =
        ColorGrading { global: ColorGradingGlobal { post_saturation: 1.15, ..default() }, ..default() };
    let bloom = Bloom { intensity: 0.09, max_mip_dimension: 256, ..Bloom::NATURAL };
    commands.spawn((
        Camera3d::default(),
        Projection::from(lens),
        Hdr,
        Tonemapping::TonyMcMapface,
        grading,
        bloom,
    ));
}

fn follow(
    session: Res<Session>,
    mut view: ResMut<View>,
    camera: Single<(&mut Transform, &mut Projection), With<Camera3d>>,
) {
    let (character, dt) = (session.character(), session.dt);
    let (level, settings) = (session.level(), session.player().settings());
    // A crate that passes behind the player should not jerk the camera in.
    let around = level.surroundings(session.time(), dt.into());
    if view.life.replace(session.me().life).is_some_and(|life| life != session.me().life) {
        view.opening.get_or_insert(first_look(&session));
    }
    session.crossed.into_iter().for_each(|offset| view.rig.rebase(offset));
    view.since_look += dt;
    let travel = character.velocity - character.ground_velocity;
    if session.player().controller() == ControllerKind::Skater
        && character.ground.is_some()
        && view.since_look > CHASE_DELAY
    {
        view.chase(travel, dt);
    }

    if let Some(look) = view.opening.take() {
        view.rig.cut();
        view.rig.follow(&character, settings, &around);
        view.rig.look(look.x, look.y);
    }
    view.eye = view.rig.follow(&character, settings, &around).to_bevy();

    view.aim = session.with_ground(|ground| {
        view.rig.aim_of(
            &character,
            settings,
            &Surroundings::new(&level.field, ground, around.time, around.dt),
        )
    });

    let (mut transform, mut projection) = camera.into_inner();
    *transform = view.eye;
    if let Projection::Perspective(lens) = &mut *projection {
        let wanted = FIELD_OF_VIEW.0.lerp(FIELD_OF_VIEW.1, ((travel.length() - 8.0) / 22.0).clamp(0.0, 1.0));
        lens.fov.smooth_nudge(&wanted.to_radians(), 4.0, dt);
    }
}
