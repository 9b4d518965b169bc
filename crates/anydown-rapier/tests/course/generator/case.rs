//! The random choices of one case.

use std::fmt::{self, Write};
use std::ops::Range;

use anydown::Pose;
use anydown::glam::{Quat, Vec3, Vec4};
use anydown::motion::{ControllerKind, Settings};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// The tick rates that games commonly use, in Hz. Half of the cases have one of these.
const COMMON_RATES: [f64; 6] = [30.0, 50.0, 60.0, 120.0, 144.0, 240.0];
/// The greatest distance of a layout from the origin along each axis, in metres before scaling.
const MAX_OFFSET: f32 = 40.0;
/// The settings that are lengths, speeds or accelerations, and so grow with the character.
const SCALED_SETTINGS: &[&str] = &[
    "height",
    "radius",
    "walk_speed",
    "acceleration",
    "braking",
    "air_acceleration",
    "max_fall_speed",
    "jump_speed",
    "step_height",
    "power_strength",
    "safe_landing_speed",
    "knock_down_speed",
    "fly_speed",
    "push_speed",
    "push_acceleration",
    "rolling_friction",
    "crouch_height",
    "climb_speed",
    "swim_speed",
    "wall_slide_speed",
    "wall_jump_speed",
    "mantle_height",
];

/// One case of a family: its random numbers, its character, and where in the world it is set.
pub(super) struct Case {
    pub(super) rng: Pcg64,
    pub(super) controller: ControllerKind,
    /// The character's settings, before scaling.
    pub(super) settings: Settings,
    /// The top speed, in m/s before scaling. It includes the sprint.
    pub(super) speed: f32,
    pub(super) sprints: bool,
    /// The number of ticks per second.
    pub(super) rate: f64,
    /// The transform from the scaled layout to the world.
    pub(super) frame: Pose,
    /// The factor on every length, speed and acceleration. Times and angles do not change.
    pub(super) scale: f32,
    /// Whether the fixed blocks are joined into one triangle mesh.
    pub(super) is_mesh: bool,
    pub(super) is_traced: bool,
    /// The parameters that the family has drawn, as text.
    parameters: String,
}

impl Case {
    pub(super) fn new(
        family: &str,
        seed: u64,
        index: usize,
        controller: ControllerKind,
        is_traced: bool,
    ) -> Self {
        let mix = |hash: u64, value: u64| Pcg64::seed_from_u64(hash ^ value).random();
        let family_seed = family.bytes().map(u64::from).fold(mix(0, seed), mix);
        let mut rng = Pcg64::seed_from_u64(mix(family_seed, index as u64));

        let mut settings = Settings::default();
        settings.push_acceleration = settings.acceleration;
        if controller == ControllerKind::Flyer {
            settings.height = settings.radius * 2.0;
            settings.air_acceleration = settings.acceleration;
        }
        let rate = if rng.random_bool(0.5) {
            COMMON_RATES[rng.random_range(0..COMMON_RATES.len())]
        } else {
            f64::from(log_uniform(&mut rng, 30.0..240.0).round())
        };
        let scale = if rng.random_ratio(1, 3) {
            log_uniform(&mut rng, 0.1..10.0) / Settings::default().height
        } else {
            1.0
        };
        let is_on_foot = matches!(controller, ControllerKind::Walker | ControllerKind::Hover);
        let mut case = Self {
            controller,
            settings,
            speed: 0.0,
            sprints: rng.random_bool(0.25) && is_on_foot,
            rate,
            frame: random_frame(&mut rng, scale),
            scale,
            is_mesh: rng.random_bool(0.5),
            is_traced,
            parameters: String::new(),
            rng,
        };
        case.draw_speed(0.2..10.0);
        case
    }

    /// Draws a parameter, and records it for the case's description.
    pub(super) fn draw(&mut self, name: &str, range: Range<f32>) -> f32 {
        let value = self.rng.random_range(range);
        write!(self.parameters, " {name}={value:.3}").unwrap();
        value
    }

    /// Draws one of `options`, and records it.
    pub(super) fn choose<T: Copy + fmt::Debug>(&mut self, name: &str, options: &[T]) -> T {
        let option = options[self.rng.random_range(0..options.len())];
        write!(self.parameters, " {name}={option:?}").unwrap();
        option
    }

    /// Draws true or false, and records it.
    pub(super) fn toss(&mut self, name: &str) -> bool {
        self.choose(name, &[false, true])
    }

    /// Draws a horizontal direction within `max_degrees` of +X. A positive angle turns it to −Z.
    pub(super) fn draw_heading(&mut self, max_degrees: f32) -> Vec3 {
        let angle = self.draw("heading", -max_degrees..max_degrees);
        Quat::from_rotation_y(angle.to_radians()) * Vec3::X
    }

    /// Draws the top speed, for whichever controller the case has.
    pub(super) fn draw_speed(&mut self, range: Range<f32>) {
        self.speed = if self.rng.random_bool(0.5) {
            log_uniform(&mut self.rng, range)
        } else {
            self.rng.random_range(range)
        };
        self.settings.walk_speed = self.speed;
        self.settings.push_speed = self.speed;
        self.settings.fly_speed = self.speed;
        if self.sprints {
            self.settings.walk_speed /= self.settings.sprint_factor;
        }
    }

    /// Returns the settings of the character that is simulated.
    pub(super) fn scaled_settings(&self) -> Settings {
        let mut values = serde_json::to_value(self.settings).unwrap();
        for &key in SCALED_SETTINGS {
            if let Some(value) = values[key].as_f64() {
                values[key] = (value * f64::from(self.scale)).into();
            }
        }
        let mut settings: Settings = serde_json::from_value(values).unwrap();
        settings.landing_damage /= self.scale;
        settings.mass *= self.scale.powi(3);
        settings
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:?} {} Hz {:.2} m/s",
            self.controller, self.rate, self.speed
        )?;
        if self.sprints {
            f.write_str(" sprint")?;
        }
        f.write_str(if self.is_mesh { " mesh" } else { " boxes" })?;
        if self.scale != 1.0 {
            write!(f, " scale={:.3}", self.scale)?;
        }
        f.write_str(&self.parameters)
    }
}

fn log_uniform(rng: &mut Pcg64, range: Range<f32>) -> f32 {
    rng.random_range(range.start.ln()..range.end.ln()).exp()
}

/// Returns a random pose. One in four keeps Y up, as a flat game does.
fn random_frame(rng: &mut Pcg64, scale: f32) -> Pose {
    let keeps_up = rng.random_ratio(1, 4);
    let mut signed_unit = |_| rng.random_range(-1.0..1.0);
    let offset = Vec3::from_array(std::array::from_fn(&mut signed_unit)) * MAX_OFFSET * scale;
    let mut rotation = Vec4::from_array(std::array::from_fn(&mut signed_unit));
    if keeps_up {
        rotation *= Vec4::new(0.0, 1.0, 0.0, 1.0);
    }
    Pose::new(offset, Quat::from_vec4(rotation.normalize()))
}
