//! A random walk, which exercises movement and powers in the sandbox.

use anydown::glam::Vec3;
use anydown::motion::{Button, Input, Power};
use hullfall_net::Client;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::is_about_to_land;

/// The chance in each tick of choosing a new way to run.
const NEW_COURSE_CHANCE: f64 = 1.0 / 30.0;
/// The chance that a new course begins with a jump.
const JUMP_CHANCE: f64 = 0.2;
/// The chance that a new course is a sprint.
const SPRINT_CHANCE: f64 = 0.3;
/// The chance in each tick of shifting or resetting gravity.
const SHIFT_CHANCE: f64 = 1.0 / 60.0;
/// The chance of dodging each hard landing.
const DODGE_CHANCE: f64 = 0.5;
/// The largest sideways input, as a fraction of full speed.
const MAX_STRAFE: f32 = 0.6;
/// The fastest turn, in degrees a second.
const MAX_TURN_RATE: f32 = 120.0;

#[derive(Debug)]
pub(crate) struct Wanderer {
    rng: Pcg64,
    input: Input,
    /// Whether the bot has already decided about dodging the hard landing that is coming.
    has_considered_dodge: bool,
}

impl Wanderer {
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            rng: Pcg64::seed_from_u64(seed),
            input: Input::default(),
            has_considered_dodge: false,
        }
    }

    pub(crate) fn update(&mut self, client: &mut Client) {
        self.input = self.input.continued();
        if self.rng.random_bool(NEW_COURSE_CHANCE) {
            self.choose_course();
        }
        let safe_speed = client.predicted().map_or(0.0, |predicted| {
            predicted.actor.settings().safe_landing_speed
        });
        if is_about_to_land(client, safe_speed) {
            if !self.has_considered_dodge && self.rng.random_bool(DODGE_CHANCE) {
                self.input = self.input.press(Button::Dodge);
            }
            self.has_considered_dodge = true;
        } else {
            self.has_considered_dodge = false;
            if self.rng.random_bool(SHIFT_CHANCE) {
                self.shift_gravity();
            }
        }
        client.set_controls(self.input.into());
    }

    fn choose_course(&mut self) {
        let strafe = self.rng.random_range(-MAX_STRAFE..MAX_STRAFE);
        let turn_rate = self.rng.random_range(-MAX_TURN_RATE..MAX_TURN_RATE);
        self.input = Input::default().moving([strafe, 1.0]).turning(turn_rate);
        if self.rng.random_bool(JUMP_CHANCE) {
            self.input = self.input.press(Button::Jump);
        }
        let is_sprinting = self.rng.random_bool(SPRINT_CHANCE);
        self.input.held.set(Button::Sprint, is_sprinting);
    }

    /// Uses a random power in a random direction, or resets gravity.
    fn shift_gravity(&mut self) {
        let aim = Vec3::from_array(std::array::from_fn(|_| self.rng.random_range(-1.0..1.0)));
        let index = self.rng.random_range(0..=Power::ALL.len());
        let button = match Power::ALL.get(index) {
            Some(power) => power.button(),
            None => Button::ResetGravity,
        };
        self.input = self.input.aiming(aim).press(button);
    }
}
