//! The camera.

use anydown::collision::{Collision, Ray};
use anydown::glam;
use anydown::motion::{CameraRig, CameraSettings, Character, ControllerKind};
use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::view::{ColorGrading, ColorGradingGlobal};
use bevy_anydown::{ToBevy, to_anydown};
use hullfall_profile::Settings;
use hullfall_sim::heist::{Condition, Mood, eyes, middle, passes_within};
use hullfall_sim::{PlayerId, tuning};

use crate::Phase;
use crate::saves::Saves;
use crate::session::Session;

/// Metres behind the player, and over their eyes, in third person: in the sandbox, and with a weapon.
const BOOMS: [(f32, f32); 2] = [(6.5, 0.9), (4.0, 0.5)];
/// Metres to the right of one who has a weapon, and metres within which a point is aimed at.
const SHOULDER: f32 = 0.75;
const SIGHT: f32 = 1000.0;
/// Degrees left and up at which the view begins.
const FIRST_LOOK: Vec2 = Vec2::new(0.0, -16.0);
/// The same inside a sphere, where what there is to see is overhead.
const FIRST_LOOK_INSIDE: Vec2 = Vec2::new(0.0, 16.0);
/// Degrees that great speed adds to the field of view.
const WIDENING: f32 = 12.0;
/// Seconds after the player last looked about before the view swings in behind a skater.
const CHASE_DELAY: f32 = 0.8;
/// Radians by which the hardest blow shakes the view, and how fast that dies away, per second.
const SHAKE: (f32, f32) = (0.03, 7.0);
/// Metres by which steps rock the view in first person, and radians of that for each metre walked.
const BOB: (f32, f32) = (0.035, 2.2);

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, follow.in_set(Phase::Follow));
}

#[derive(Resource)]
pub(crate) struct View {
    pub(crate) rig: CameraRig,
    /// From the player's eyes to what is under the crosshair, and the slot of that if it is an enemy.
    pub(crate) aim: glam::Vec3,
    pub(crate) aimed_at: Option<u16>,
    /// Where the camera is.
    pub(crate) eye: Transform,
    /// Pixels from the middle of the screen for each unit of slope, as a part of half its height.
    pub(crate) zoom: f32,
    /// Counts the times that one who is watching has asked for another teammate, and who that is.
    pub(crate) watched: usize,
    pub(crate) watching: Option<PlayerId>,
    /// From 0 to 1.
    pub(crate) jolt: f32,
    /// Right and up, in metres.
    pub(crate) bob: Vec2,
    stride: f32,
    /// Metres to the right of the rig.
    aside: f32,
    /// A turn that waits until the rig has found the player.
    opening: Option<Vec2>,
    since_look: f32,
    /// Which of the player's lives it is following.
    life: Option<u8>,
}

fn first_look(session: &Session) -> Vec2 {
    match (session.purpose(), session.arena().chain()) {
        (Some(_), _) => Vec2::ZERO,
        (None, Some(_)) => FIRST_LOOK_INSIDE,
        (None, None) => FIRST_LOOK,
    }
}

impl View {
    pub(crate) fn new(look: Option<Vec2>, session: &Session) -> Self {
        let rig = CameraRig::new(CameraSettings::default()).expect("the defaults have a meaning");
        let opening = Some(look.unwrap_or(first_look(session)));
        let (aimed_at, watched, watching, jolt, bob, stride, since_look, life) = Default::default();
        let (aim, eye) = (glam::Vec3::NEG_Z, Transform::IDENTITY);
        Self {
            rig,
            aim,
            aimed_at,
            eye,
            zoom: 1.0,
            watched,
            watching,
            jolt,
            bob,
            stride,
            aside: SHOULDER,
            opening,
            since_look,
            life,
        }
    }

    fn tune(&mut self, settings: &Settings, is_armed: bool) {
        let mut rig = self.rig.settings();
        (rig.distance, rig.rise) = if settings.first_person {
            (0.0, 0.0)
        } else {
            BOOMS[usize::from(is_armed)]
        };
        rig.turn_time = settings.turn_time;
        self.rig
            .set_settings(rig)
            .expect("the profile keeps its numbers in range");
    }

    /// Turns by these degrees to the right and upward.
    pub(crate) fn look(&mut self, degrees: Vec2) {
        if degrees != Vec2::ZERO {
            self.rig.look(-degrees.x, degrees.y);
            self.since_look = 0.0;
        }
    }

    /// Until it has, its heading means nothing.
    pub(crate) fn has_found_player(&self) -> bool {
        self.opening.is_none()
    }

    pub(crate) fn is_first_person(&self) -> bool {
        self.rig.settings().distance == 0.0
    }

    /// `point` in the camera's frame.
    pub(crate) fn local(&self, point: Vec3) -> Vec3 {
        self.eye.rotation.inverse() * (point - self.eye.translation)
    }

    /// Turns this `part` of the way to look along `way`.
    fn turn_to(&mut self, way: glam::Vec3, part: f32) {
        let (ahead, up) = (self.rig.heading(), self.rig.up());
        let pitch = |way: glam::Vec3| way.dot(up).clamp(-1.0, 1.0).asin();
        let left =
            ahead.cross(way).dot(up).atan2(ahead.dot(way)) * way.reject_from(up).length().sqrt();
        self.rig.look(
            left.to_degrees() * part,
            (pitch(way) - pitch(self.rig.aim())).to_degrees() * part,
        );
    }

    /// The shot comes from the eyes and not from the camera, so it is aimed at what the camera sees.
    fn take_aim(&mut self, session: &Session, character: &Character) {
        let (way, camera) = (self.rig.aim(), to_anydown(self.eye.translation));
        let sight = Ray::new(
            camera + way * (eyes(character) - camera).dot(way),
            way,
            SIGHT,
        );
        let ground = session.with_ground(|ground| ground.cast(&sight, session.time()));
        let path = (
            sight.origin,
            sight.at(ground.map_or(sight.length, |hit| hit.distance)),
        );
        let living = session
            .foes
            .iter()
            .filter(|(_, foe, _)| foe.mood != Mood::Dead);
        let met = living.filter_map(|(slot, foe, _)| {
            Some((
                passes_within(path, foe.axis(), tuning::breed(foe.kind).girth)?,
                *slot,
            ))
        });
        let first = met.min_by(|a, b| a.0.total_cmp(&b.0));
        let point = path.0.lerp(path.1, first.map_or(1.0, |(part, _)| part));
        // What is at the player's elbow would turn the aim right round.
        self.aim = (point - eyes(character) + way * 0.01)
            .try_normalize()
            .filter(|aim| aim.dot(way) > 0.5)
            .unwrap_or(way);
        self.aimed_at = first.map(|(_, slot)| slot);
    }

    /// `eye`, moved to the right as far as there is room, so that the figure hides nothing that is aimed at.
    fn beside(&mut self, eye: Transform, session: &Session) -> Transform {
        let is_wanted = session.purpose().is_some() && !self.is_first_person();
        let aside = Ray::new(
            to_anydown(eye.translation),
            to_anydown(*eye.right()),
            SHOULDER,
        )
        .radius(0.12);
        let room = session
            .level()
            .world
            .cast(&aside, session.time())
            .map_or(SHOULDER, |hit| hit.distance);
        self.aside = (self.aside + session.dt * 2.0).min(if is_wanted { room } else { 0.0 });
        eye.with_translation(aside.at(self.aside).to_bevy())
    }

    /// Behind a teammate who is still playing, if the player is not.
    fn over_the_shoulder(&mut self, session: &Session) -> Option<Transform> {
        let board = &session.heist().filter(|_| session.is_watching())?.board;
        let is_alive = |id: PlayerId| {
            board
                .standing(id)
                .is_some_and(|one| matches!(one.condition, Condition::Up | Condition::Down(_)))
        };
        let living = Vec::from_iter(session.figures().filter(|shown| is_alive(shown.figure.id)));
        let shown = living.get(self.watched % living.len().max(1))?;
        let (character, is_same) = (
            shown.character(),
            self.watching.replace(shown.figure.id) == Some(shown.figure.id),
        );
        let wanted = character.rotation().to_bevy() * Quat::from_rotation_x(-0.2);
        let rotation = if is_same {
            self.eye
                .rotation
                .slerp(wanted, 1.0 - (-2.5 * session.dt).exp())
        } else {
            wanted
        };
        let boom = Ray::new(
            middle(&character),
            to_anydown(rotation * Vec3::new(0.0, 0.3, 1.0)),
            BOOMS[0].0,
        )
        .radius(0.2);
        let length = session
            .level()
            .world
            .cast(&boom, session.time())
            .map_or(boom.length, |hit| hit.distance);
        Some(Transform::from_translation(boom.at(length).to_bevy()).with_rotation(rotation))
    }

    /// Rocks and shakes it, as far as the player allows.
    fn unsettle(&mut self, character: &Character, settings: &Settings, session: &Session) {
        let pace = if character.ground.is_some() {
            (character.velocity - character.ground_velocity).length()
        } else {
            0.0
        };
        self.stride = (self.stride + pace * session.dt * BOB.1) % std::f32::consts::TAU;
        let rocked = Vec2::new(self.stride.sin(), (self.stride * 2.0).cos())
            * BOB.0
            * (pace / 6.0).min(1.2)
            * f32::from(settings.bob);
        self.bob.smooth_nudge(&rocked, 18.0, session.dt);
        self.eye.translation +=
            self.eye.rotation * self.bob.extend(0.0) * f32::from(self.is_first_person());
        let wobble =
            Vec3::from_array([47.0, 61.0, 37.0].map(|rate| (session.time() * rate).sin() as f32));
        self.eye.rotation *= Quat::from_scaled_axis(
            wobble * SHAKE.0 * self.jolt.min(1.0) * f32::from(settings.shake),
        );
        self.jolt *= (-SHAKE.1 * session.dt).exp();
    }

    /// Swings round behind something that travels at `velocity`.
    fn chase(&mut self, velocity: glam::Vec3, dt: f32) {
        let (ahead, up) = (self.rig.heading(), self.rig.up());
        let level = velocity.reject_from_normalized(up);
        let off = ahead
            .cross(level)
            .dot(up)
            .atan2(ahead.dot(level))
            .to_degrees();
        self.rig.look(
            off * (1.0 - (-dt * (level.length() * 0.45).min(4.0)).exp()),
            0.0,
        );
    }
}

fn spawn(mut commands: Commands) {
    let lens = PerspectiveProjection {
        near: 0.08,
        far: 1e5,
        fov: 1.08,
        ..default()
    };
    let grading = ColorGrading {
        global: ColorGradingGlobal {
            post_saturation: 1.15,
            ..default()
        },
        ..default()
    };
    commands.spawn((
        Camera3d::default(),
        Projection::from(lens),
        Hdr,
        Tonemapping::TonyMcMapface,
        grading,
    ));
}

/// Behind the menu, the camera drifts round the inside of the sphere.
fn drifting(session: &Session, seconds: f32) -> Transform {
    let (spawn, radius) = (
        session.level().spawn(0.0),
        session.arena().chain().map_or(1.0, |chain| chain.radius()),
    );
    let (up, ahead) = (
        -spawn.position.normalize_or_zero().to_bevy(),
        spawn.facing.to_bevy(),
    );
    let turn = Quat::from_axis_angle(up, seconds * 0.012);
    Transform::from_translation(up * radius * -0.84)
        .looking_to(turn * (ahead + up * 0.5), up + turn * ahead.cross(up) * 0.2)
}

pub(crate) fn follow(
    (session, saves, time): (Res<Session>, Res<Saves>, Res<Time>),
    mut view: ResMut<View>,
    camera: Single<(&mut Transform, &mut Projection), With<Camera3d>>,
) {
    let (character, dt, chosen) = (session.character(), session.dt, saves.settings());
    let (level, settings) = (session.level(), session.player().settings());
    // A crate that passes behind the player should not jerk the camera in.
    let around = level.surroundings(session.time(), dt.into());
    view.tune(chosen, session.purpose().is_some());
    if view
        .life
        .replace(session.me().life)
        .is_some_and(|life| life != session.me().life)
    {
        view.opening.get_or_insert(first_look(&session));
    }
    session
        .crossed
        .into_iter()
        .for_each(|offset| view.rig.rebase(offset));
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
        session
            .gaze
            .into_iter()
            .for_each(|gaze| view.turn_to(gaze, 1.0));
        view.rig.look(look.x, look.y);
    }
    session
        .gaze
        .into_iter()
        .for_each(|gaze| view.turn_to(gaze, 1.0 - (-5.0 * dt).exp()));
    let own = view.rig.follow(&character, settings, &around).to_bevy();
    let own = view.beside(own, &session);
    let other = view.over_the_shoulder(&session);
    view.watching = view.watching.filter(|_| other.is_some());
    view.eye = if session.is_backdrop {
        drifting(&session, time.elapsed_secs())
    } else {
        other.unwrap_or(own)
    };
    view.take_aim(&session, &character);
    view.unsettle(&character, chosen, &session);

    let (mut transform, mut projection) = camera.into_inner();
    *transform = view.eye;
    if let Projection::Perspective(lens) = &mut *projection {
        let haste = ((travel.length() - 8.0) / 22.0).clamp(0.0, 1.0) * f32::from(chosen.shake);
        lens.fov.smooth_nudge(
            &(chosen.field_of_view + WIDENING * haste).to_radians(),
            4.0,
            time.delta_secs(),
        );
        view.zoom = 1.0 / (lens.fov * 0.5).tan();
    }
}
