//! The fixture: a walker and its camera, in a scene that has been rotated as a whole.
//!
//! A test gives and reads values in scene space, as if there were no rotation.

use anydown::glam::{Quat, Vec2, Vec3};
use anydown::motion::{Button, CameraRig, CameraSettings, Character, Input, Walker};
use anydown::{Level, Pose};

use crate::support::{degrees, moved, scene, world_turns};

/// An endless floor at y = 0, under gravity of 10 m/s².
pub(crate) const FLAT: &str = "ambient = [0, -10, 0]\n[[solid]]\nshape = 'plane'\n";
/// The height of the eyes above the feet, in metres.
pub(crate) const EYES: Vec3 = Vec3::new(0.0, 1.5, 0.0);
pub(crate) const STILL: Vec2 = Vec2::ZERO;
pub(crate) const FORWARD: Vec2 = Vec2::Y;
pub(crate) const RIGHT: Vec2 = Vec2::X;

/// Returns the default settings with `change` applied.
pub(crate) fn tuned(change: impl FnOnce(&mut CameraSettings)) -> CameraSettings {
    let mut settings = CameraSettings::default();
    change(&mut settings);
    settings
}

/// Returns the table of a solid box between two corners.
pub(crate) fn block(min: [f32; 3], max: [f32; 3]) -> String {
    let size = Vec3::from(max) - Vec3::from(min);
    let center = Vec3::from(min) + size * 0.5;
    format!("[[solid]]\nshape = {{ type = 'box', size = {size} }}\nposition = {center}\n")
}

/// What one frame showed, in scene space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shot {
    pub(crate) time: f64,
    pub(crate) camera: Pose,
    pub(crate) feet: Vec3,
    pub(crate) velocity: Vec3,
    /// The character's up.
    pub(crate) up: Vec3,
}

impl Shot {
    pub(crate) fn aim(&self) -> Vec3 {
        self.camera.rotation * Vec3::NEG_Z
    }

    pub(crate) fn screen_up(&self) -> Vec3 {
        self.camera.rotation * Vec3::Y
    }

    /// Returns the camera's offset from the eyes.
    pub(crate) fn boom(&self) -> Vec3 {
        self.camera.position - (self.feet + self.up * EYES.y)
    }

    /// Returns the angle between the eyes and the centre of the view.
    pub(crate) fn degrees_off_center(&self) -> f32 {
        degrees(self.aim(), -self.boom())
    }

    /// Returns the shot as seen from `frame`.
    pub(crate) fn seen_from(&self, frame: &Pose) -> Self {
        let to_local = frame.rotation.conjugate();
        Self {
            camera: Pose::new(
                frame.to_local(self.camera.position),
                to_local * self.camera.rotation,
            ),
            feet: frame.to_local(self.feet),
            velocity: to_local * self.velocity,
            up: to_local * self.up,
            ..*self
        }
    }
}

pub(crate) struct Stage {
    pub(crate) level: Level,
    /// The rotation from scene space to world space.
    pub(crate) turn: Quat,
    /// The frames in a second. Each has one tick.
    pub(crate) rate: f32,
    pub(crate) walker: Walker,
    pub(crate) character: Character,
    pub(crate) rig: CameraRig,
    /// A button to press on the next tick, and to hold from then on.
    pub(crate) press: Option<Button>,
    input: Input,
    tick: u32,
}

/// Returns a stage in each of several rotations at 30, 60 and 240 Hz. The character faces −Z.
pub(crate) fn stages(
    text: &str,
    feet: [f32; 3],
    settings: CameraSettings,
) -> impl Iterator<Item = Stage> + use<> {
    let scene = scene(text);
    let cases = world_turns().flat_map(|turn| [30.0, 60.0, 240.0].map(|rate| (turn, rate)));
    cases.map(move |(turn, rate)| {
        // In the output of a failed test, the last of these lines names the case that failed.
        println!("at {rate} Hz, turned by {turn}");
        let mut scene = moved(scene.clone(), Pose::new(Vec3::ZERO, turn));
        scene.plane_lock = scene.plane_lock.map(|normal| turn * normal);
        let mut settings = settings;
        settings.side_on = settings.side_on.map(|normal| turn * normal);
        settings.screen_up = settings.screen_up.map(|up| turn * up);
        Stage {
            level: Level::new(scene).unwrap(),
            turn,
            rate,
            walker: Walker::default(),
            character: Character::new(turn * Vec3::from(feet), turn * Vec3::NEG_Z),
            rig: CameraRig::new(settings).unwrap(),
            press: None,
            input: Input::default(),
            tick: 0,
        }
    })
}

impl Stage {
    fn time(&self) -> f64 {
        f64::from(self.tick) / f64::from(self.rate)
    }

    /// Runs one tick and one frame, with the stick read through the camera.
    pub(crate) fn step(&mut self, stick: Vec2) -> Shot {
        let dt = f64::from(self.rate).recip();
        let mut input = self.rig.steer(stick);
        input.held = self.input.held;
        self.input = self
            .press
            .take()
            .map_or(input, |button| input.press(button));
        let surroundings = self.level.surroundings(self.time(), dt);
        self.walker
            .step(&mut self.character, &self.input, &surroundings);
        self.tick += 1;
        let surroundings = self.level.surroundings(self.time(), dt);
        let shot = Shot {
            time: self.time(),
            camera: (self.rig).follow(&self.character, self.walker.settings(), &surroundings),
            feet: self.character.position,
            velocity: self.character.velocity,
            up: self.character.up,
        };
        shot.seen_from(&Pose::new(Vec3::ZERO, self.turn))
    }

    /// Holds the stick for `seconds`, and returns every frame.
    pub(crate) fn run(&mut self, seconds: f32, stick: Vec2) -> Vec<Shot> {
        let frames = (seconds * self.rate).round() as u32;
        (0..frames).map(|_| self.step(stick)).collect()
    }

    /// Holds the stick for `seconds`, and returns the last frame.
    pub(crate) fn after(&mut self, seconds: f32, stick: Vec2) -> Shot {
        self.run(seconds, stick).pop().unwrap()
    }

    /// Returns the greatest rate of change of `measure` between two frames, per second.
    pub(crate) fn peak_rate(&self, shots: &[Shot], measure: impl Fn(&Shot, &Shot) -> f32) -> f32 {
        let changes = shots.windows(2).map(|pair| measure(&pair[0], &pair[1]));
        changes.fold(0.0, f32::max) * self.rate
    }

    /// Returns the camera's greatest speed relative to the feet, in m/s.
    pub(crate) fn peak_speed(&self, shots: &[Shot]) -> f32 {
        self.peak_rate(shots, |a, b| {
            (a.camera.position - a.feet).distance(b.camera.position - b.feet)
        })
    }
}
