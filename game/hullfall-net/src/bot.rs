use anydown::glam::Vec3;
use anydown::motion::{Button, Input, Power};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::Client;

/// Seconds before a hard landing at which it dodges: the middle of the window.
const DODGE_LEAD: f32 = 0.17;

/// A player who runs about at random, shifts gravity about once a second, and dodges half of its
/// hard landings. It knows only what its client does.
#[derive(Debug)]
pub struct Bot {
    random: Pcg64,
    input: Input,
    /// The scene time of the last tick that it thought about.
    thought_at: f64,
    /// Whether it will dodge the landing that it is falling to; none if there is none.
    will_dodge: Option<bool>,
}

impl Bot {
    /// The same seed makes the same choices.
    pub fn new(seed: u64) -> Self {
        Self {
            random: Pcg64::seed_from_u64(seed),
            input: Input::default(),
            thought_at: -1.0,
            will_dodge: None,
        }
    }

    /// Steers `client` for its next tick. Call it at least once a tick.
    pub fn think(&mut self, client: &mut Client) {
        let Some(time) = client.frame(std::time::Duration::ZERO).map(|frame| frame.later.time) else {
            return;
        };
        if std::mem::replace(&mut self.thought_at, time) == time {
            return;
        }
        let random = &mut self.random;
        self.input = self.input.continued();
        if random.random_bool(1.0 / 30.0) {
            let input = Input::default()
                .moving([random.random_range(-0.6..0.6), 1.0])
                .turning(random.random_range(-120.0..120.0));
            self.input = if random.random_bool(0.2) { input.press(Button::Jump) } else { input };
            self.input.held.set(Button::Sprint, random.random_bool(0.3));
        }
        let safe = client.predicted().map_or(0.0, |(actor, ..)| actor.settings().safe_landing_speed);
        let is_falling_hard = client.landing(DODGE_LEAD).is_some_and(|landing| landing.speed > safe);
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
