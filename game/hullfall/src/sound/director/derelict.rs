//! The sounds of the wreck itself: a continuous bed, and now and then a noise from one of the surfaces nearby.

use std::ops::Range;

use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::acoustics::random_direction;
use crate::session::Session;
use crate::sound::effects::Sound::{self, Clank, Drip, Groan, IceCrack, Sparks, Steam};
use crate::sound::engine::{Bed, Cue};

/// The time between noises, in seconds.
const NOISE_INTERVAL: Range<f32> = 3.0..10.0;
/// The distance from which a noise comes if there is no surface in its direction, in metres.
const MAX_NOISE_DISTANCE: f32 = 60.0;
/// The least distance from which a noise comes, in metres, so that none is taken for an enemy at the player's feet.
const MIN_NOISE_DISTANCE: f32 = 8.0;
/// The distance at which a noise indoors is half as loud, in metres.
const INDOOR_RANGE: f32 = 12.0;
/// The distance at which one out of doors is, in metres. Whole towers make those.
const OUTDOOR_RANGE: f32 = 35.0;
/// The enclosure up to which the listener is wholly out of doors. A street has about this much.
const OUTDOOR_ENCLOSURE: f32 = 0.55;
/// The enclosure from which the listener is wholly indoors.
const INDOOR_ENCLOSURE: f32 = 0.9;

/// What one kind of sphere sounds like.
pub(crate) struct Theme {
    /// The level of the hull's rumble, from 0 to 1.
    rumble: f32,
    /// How much the breeze whistles, from 0 to 1.
    whistle: f32,
    indoor_noises: &'static [Sound],
    outdoor_noises: &'static [Sound],
}

/// Returns the sound of the theme with this name. One that has no sound of its own is bare metal.
pub(crate) fn theme(name: Option<&str>) -> &'static Theme {
    match name {
        Some("garden") => &Theme {
            rumble: 0.4,
            whistle: 0.0,
            indoor_noises: &[Drip, Drip, Drip, Groan, Sparks],
            outdoor_noises: &[Groan, Groan, Clank],
        },
        Some("forge") => &Theme {
            rumble: 1.0,
            whistle: 0.05,
            indoor_noises: &[Steam, Steam, Clank, Sparks, Groan],
            outdoor_noises: &[Steam, Clank, Clank, Groan],
        },
        Some("glacier") => &Theme {
            rumble: 0.35,
            whistle: 1.0,
            indoor_noises: &[Drip, IceCrack, Groan, Sparks],
            outdoor_noises: &[IceCrack, IceCrack, Groan],
        },
        _ => &Theme {
            rumble: 0.6,
            whistle: 0.3,
            indoor_noises: &[Sparks, Sparks, Clank, Drip, Groan],
            outdoor_noises: &[Groan, Groan, Clank, Sparks],
        },
    }
}

/// Returns how far indoors a listener with this enclosure is, from 0 to 1.
fn indoor_share(enclosure: f32) -> f32 {
    ((enclosure - OUTDOOR_ENCLOSURE) / (INDOOR_ENCLOSURE - OUTDOOR_ENCLOSURE)).clamp(0.0, 1.0)
}

impl Theme {
    /// Returns the bed: machines indoors, the breeze outside, and the hull everywhere.
    pub(crate) fn bed(&self, enclosure: f32) -> Bed {
        let indoor_share = indoor_share(enclosure);
        Bed {
            rumble: self.rumble,
            hum: indoor_share,
            breeze: 1.0 - indoor_share,
            whistle: self.whistle,
            rush: 0.0,
        }
    }
}

pub(super) struct Derelict {
    rng: Pcg32,
    /// The time until the next noise, in seconds.
    wait: f32,
}

impl Default for Derelict {
    fn default() -> Self {
        Self {
            rng: Pcg32::seed_from_u64(0),
            wait: NOISE_INTERVAL.start,
        }
    }
}

impl Derelict {
    /// Returns a noise, if one is due in this frame.
    pub(super) fn update(
        &mut self,
        theme: &Theme,
        enclosure: f32,
        ears: Vec3,
        session: &Session,
    ) -> Option<Cue> {
        self.wait -= session.dt();
        if self.wait > 0.0 {
            return None;
        }
        self.wait = self.rng.random_range(NOISE_INTERVAL);
        let ray = Ray::new(ears, random_direction(&mut self.rng), MAX_NOISE_DISTANCE);
        let hit = session.level().world.cast(&ray, session.time());
        let position = ray.at(hit.map_or(ray.length, |hit| hit.distance.max(MIN_NOISE_DISTANCE)));
        Some(if self.rng.random::<f32>() < indoor_share(enclosure) {
            Cue::at(
                *theme.indoor_noises.choose(&mut self.rng)?,
                position,
                INDOOR_RANGE,
            )
        } else {
            Cue::at(
                *theme.outdoor_noises.choose(&mut self.rng)?,
                position,
                OUTDOOR_RANGE,
            )
        })
    }
}
