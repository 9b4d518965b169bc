use anydown::glam::Vec3;
use anydown::motion::{Button, Input, Power};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::DODGE_LEAD;
use crate::Client;

/// A player who runs about at random, shifts gravity about once a second, and dodges half of its
/// hard landings.
#[derive(Debug)]
pub(super) struct Wanderer {
    random: Pcg64,
    input: Input,
    /// Whether it will dodge the landing that it is falling to; none if there is none.
    will_dodge: Option<bool>,
}

impl Wanderer {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            random: Pcg64::seed_from_u64(seed),
            input: Input::default(),
            will_dodge: None,
        }
    }

    pub(super) fn think(&mut self, client: &mut Client) {
        let random = &mut self.random;
        self.input = self.input.continued();
        if random.random_bool(1.0 / 30.0) {
            let input = Input::default()
                .moving([random.random_range(-0.6..0.6), 1.0])
                .turning(random.random_range(-120.0..120.0));
            self.input = if random.random_bool(0.2) {
                input.press(Button::Jump)
            } else {
                input
            };
            self.input.held.set(Button::Sprint, random.random_bool(0.3));
        }
        let safe = client
            .predicted()
            .map_or(0.0, |(actor, ..)| actor.settings().safe_landing_speed);
        let is_falling_hard = client
            .landing(DODGE_LEAD)
            .is_some_and(|landing| landing.speed > safe);
        if !is_falling_hard {
            self.will_dodge = None;
        } else if self.will_dodge.is_none() && *self.will_dodge.insert(random.random_bool(0.5)) {
            self.input = self.input.press(Button::Dodge);
        }
        if !is_falling_hard && random.random_bool(1.0 / 60.0) {
            let aim = Vec3::from_array(std::array::from_fn(|_| random.random_range(-1.0..1.0)));
            let button = Power::ALL
                .get(random.random_range(0..=Power::ALL.len()))
                .map_or(Button::ResetGravity, |power| power.button());
            self.input = self.input.aiming(aim).press(button);
        }
        client.steer(self.input.into());
    }
}
