//! A player who walks and looks about at random, and a tally of what their camera does.
#![allow(
    dead_code,
    unreachable_pub,
    reason = "the tests and the example each use a part of this"
)]

use anydown::collision::{Capsule, Collision, Ray};
use anydown::glam::{Quat, Vec2, Vec3};
use anydown::motion::{Button, CameraRig, CameraSettings, Character, Input, Settings, Walker};
use anydown::shape::Mesh;
use anydown::{Level, Pose, Scene, Shape, Source};
use rand::RngExt;
use rand_pcg::Pcg64;

use crate::support::{degrees, outside_data, random};

/// The frames and the ticks in a second.
pub const RATE: u32 = 60;
/// A move of this many metres in one frame is a pop.
const POP: f32 = 0.5;
/// A camera within this many metres of a surface is in it: a near plane reaches that far.
const NEAR_PLANE: f32 = 0.09;
/// The player chooses a new input after this many frames.
const FRAMES_PER_CHOICE: u32 = 40;
/// A character that falls this many metres below every start has left its level.
const MAX_FALL: f32 = 25.0;
/// The longest side of a mesh that serves as a planet, in metres.
const PLANET_SIZE: f32 = 40.0;

/// The meshes under `meshes/` in the outside data. Each is walked on as a planet.
pub const MESHES: [&str; 5] = [
    "demosthenes-low-res.obj",
    "lander_A.obj",
    "plane_holes.obj",
    "platform-falling.glb",
    "spot_low_resolution.obj",
];
/// The levels under `levels/` in the outside data.
pub const LEVELS: [&str; 4] = ["dungeon", "nav_test", "undulating", "zdm2"];

/// Returns the settings of an action game's camera, which uses every offset.
pub fn action_camera() -> CameraSettings {
    let mut settings = CameraSettings::default();
    settings.rise = 0.8;
    settings.shoulder = 0.6;
    settings.lag = 0.12;
    settings.look_ahead = 0.25;
    settings.recenter_time = 2.0;
    settings
}

/// A level, and the places in it at which a walk may start.
pub struct Terrain {
    pub level: Level,
    pub starts: Vec<Vec3>,
}

impl Terrain {
    /// Loads one of [`MESHES`] or [`LEVELS`].
    pub fn load(name: &str) -> Self {
        if LEVELS.contains(&name) {
            return Self::load_level(name);
        }
        let loaded = anydown::formats::load(outside_data("meshes").join(name)).unwrap();
        let shape = &loaded.scene.sources[0].shape;
        let Shape::Mesh(mesh) = shape else {
            panic!("{name} is not a mesh");
        };
        let scale = PLANET_SIZE / shape.bounds().size().max_element();
        let vertices = mesh.vertices().iter().map(|&vertex| vertex * scale);
        Self::planet(Mesh::new(vertices, mesh.triangles().to_vec()).unwrap())
    }

    pub fn planet(mesh: Mesh) -> Self {
        let planet = Source::new("planet", mesh).strength(10.0);
        let level = Level::new(Scene::default().planet(planet)).unwrap();
        let starts = vec![level.spawn(0.0).position];
        Self { level, starts }
    }

    fn load_level(name: &str) -> Self {
        let path = outside_data("levels").join(name);
        let loaded = anydown::formats::load(path.with_extension("toml")).unwrap();
        let table = std::fs::read_to_string(path.with_extension("pairs.csv")).unwrap();
        let start_of = |row: &str| {
            let numbers: Vec<f32> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
            Vec3::from_slice(&numbers) + Vec3::Y * 0.1
        };
        Self {
            level: Level::new(loaded.scene).unwrap(),
            starts: table.lines().skip(1).map(start_of).collect(),
        }
    }

    fn has_lost(&self, character: &Character) -> bool {
        let down = self.level.scene.ambient.normalize_or_zero();
        let is_far_below = |start: &Vec3| (character.position - *start).dot(down) > MAX_FALL;
        self.starts.iter().all(is_far_below)
    }
}

/// The number of frames in which each thing happened.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub frames: u32,
    /// The camera's distance from the character changed by half a metre.
    pub pops: u32,
    /// The camera moved half a metre in any direction, beyond what the character and the player's
    /// look account for.
    pub jumps: u32,
    pub in_wall: u32,
    /// Something was between the camera and the character's eyes.
    pub hidden: u32,
    /// The character's head was more than 25° from the centre of the view.
    pub off_center: u32,
    /// The sum of the camera's distances from the eyes, in metres.
    pub total_distance: f32,
}

impl Tally {
    fn count_view(&mut self, level: &Level, camera: &Pose, eyes: Vec3) {
        let to_eyes = eyes - camera.position;
        let near_plane = Capsule {
            a: camera.position,
            b: camera.position,
            radius: NEAR_PLANE,
        };
        let mut is_in_wall = false;
        level
            .world
            .contacts(&near_plane, 0.0, 0.0, &mut |_| is_in_wall = true);
        let sight = Ray::new(camera.position, to_eyes, to_eyes.length());
        let head_sine = (Settings::default().radius / to_eyes.length()).min(1.0);
        let to_head =
            degrees(camera.rotation * Vec3::NEG_Z, to_eyes) - head_sine.asin().to_degrees();
        self.frames += 1;
        self.in_wall += u32::from(is_in_wall);
        self.hidden += u32::from(level.world.cast(&sight, 0.0).is_some());
        self.off_center += u32::from(head_sine < 1.0 && to_head > 25.0);
        self.total_distance += to_eyes.length();
    }
}

/// What the player holds for a while.
struct Choice {
    input: Input,
    /// The rate at which the view turns left and up, in degrees a second.
    look: Vec2,
}

impl Choice {
    fn random(rng: &mut Pcg64, pitch: f32) -> Self {
        let forward = if rng.random_bool(0.85) { 1.0 } else { -0.5 };
        let mut input = Input::default().moving([rng.random_range(-1.0..1.0), forward]);
        input.held.set(Button::Sprint, rng.random_bool(0.3));
        if rng.random_bool(0.2) {
            input = input.press(Button::Jump);
        }
        let wanted_pitch = rng.random_range(-35.0..5.0);
        let look = Vec2::new(rng.random_range(-90.0..90.0), wanted_pitch - pitch);
        Self { input, look }
    }
}

/// Walks for `seconds`. The walk starts afresh each minute, and when it falls off the level.
pub fn walk(terrain: &Terrain, settings: CameraSettings, seconds: u32, seed: u64) -> Tally {
    let mut rng = random(seed);
    let mut tally = Tally::default();
    while tally.frames < seconds * RATE {
        let frames = (seconds * RATE - tally.frames).min(60 * RATE);
        walk_once(terrain, settings, frames, &mut rng, &mut tally);
    }
    tally
}

fn walk_once(
    terrain: &Terrain,
    settings: CameraSettings,
    frames: u32,
    rng: &mut Pcg64,
    tally: &mut Tally,
) {
    let body = Settings::default();
    let dt = 1.0 / RATE as f32;
    let surroundings = terrain.level.surroundings(0.0, dt.into());
    let start = terrain.starts[rng.random_range(0..terrain.starts.len())];
    let mut character = Character::new(start, Vec3::X);
    let mut rig = CameraRig::new(settings).unwrap();
    Walker::default().step(&mut character, &Input::default(), &surroundings);
    let center = |character: &Character| character.position + character.up * body.radius;
    let mut camera = rig.follow(&character, &body, &surroundings);
    let mut choice = Choice::random(rng, 0.0);
    for frame in 1..=frames {
        if frame % FRAMES_PER_CHOICE == 0 {
            choice = Choice::random(rng, 90.0 - degrees(rig.aim(), rig.up()));
        }
        let eyes = |character: &Character, rig: &CameraRig| {
            center(character) + rig.up() * (body.eye_height() - body.radius)
        };
        let old_eyes = eyes(&character, &rig);
        let look = choice.look * dt;
        let turn = Quat::from_axis_angle(rig.up(), look.x.to_radians())
            * Quat::from_axis_angle(camera.rotation * Vec3::X, look.y.to_radians());
        let old_boom = camera.position - old_eyes;

        rig.look(look.x, look.y);
        let input = choice.input.heading(rig.heading());
        Walker::default().step(&mut character, &input, &surroundings);
        choice.input = choice.input.continued();
        camera = rig.follow(&character, &body, &surroundings);

        let eyes = eyes(&character, &rig);
        let boom = camera.position - eyes;
        tally.pops += u32::from((boom.length() - old_boom.length()).abs() >= POP);
        tally.jumps +=
            u32::from(boom.distance(turn * old_boom).min(boom.distance(old_boom)) >= POP);
        tally.count_view(&terrain.level, &camera, eyes);
        if terrain.has_lost(&character) {
            return;
        }
    }
}
