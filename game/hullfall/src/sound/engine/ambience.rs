//! The sounds that never stop: the hull's rumble, failing machines, the breeze, and the rush of a fall.
//!
//! Each is filtered noise or a filtered saw, whose level and cutoff wander at random, so none has a loop.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::sound::dsp::{
    BUTTERWORTH_Q, Block, Filter, Noise, Oscillator, Response, Smoother, Waveform, block_time,
};

/// The time constant with which a level changes, in seconds.
const LEVEL_TIME: f32 = 0.17;

/// The cutoff of the rumble, in hertz.
const RUMBLE_CUTOFF: f32 = 85.0;
const RUMBLE_GAIN: f32 = 0.55;
/// The mean time between swells of the rumble, in seconds.
const SWELL_TIME: f32 = 5.0;

/// The frequencies of the left and the right machine, in hertz. They beat slowly.
const HUM_FREQUENCIES: [f32; 2] = [58.0, 58.4];
/// The cutoff of the hum, in hertz.
const HUM_CUTOFF: f32 = 380.0;
const HUM_Q: f32 = 2.5;
const HUM_GAIN: f32 = 0.012;
/// The mean time between the hum's falterings, in seconds.
const FALTER_TIME: f32 = 0.7;
/// The fraction by which the hum's pitch sags as it falters.
const HUM_SAG: f32 = 0.02;

/// The centre of the breeze's band in a lull, in hertz.
const BREEZE_CUTOFF: f32 = 320.0;
/// The octaves by which a gust raises it.
const GUST_OCTAVES: f32 = 1.6;
/// The quality factor of a breeze that does not whistle, and what whistling adds to it.
const BREEZE_Q: f32 = 1.8;
const WHISTLE_Q: f32 = 9.0;
const BREEZE_GAIN: f32 = 0.12;
/// The mean time between gusts, in seconds.
const GUST_TIME: f32 = 2.5;

/// The cutoff of the rush at a slow fall, in hertz.
const RUSH_CUTOFF: f32 = 160.0;
/// The octaves by which the fastest fall raises it.
const RUSH_OCTAVES: f32 = 3.0;
const RUSH_Q: f32 = 0.5;
const RUSH_GAIN: f32 = 0.7;
/// The mean time between buffets of the rush, in seconds.
const BUFFET_TIME: f32 = 0.15;

/// The level of each continuous sound, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bed {
    pub(crate) rumble: f32,
    pub(crate) hum: f32,
    pub(crate) breeze: f32,
    /// How much the breeze whistles.
    pub(crate) whistle: f32,
    /// The air that the player falls through.
    pub(crate) rush: f32,
}

/// A value from 0 to 1 that glides to a new random target now and then.
struct Drift {
    target: f32,
    value: Smoother,
    /// The chance of a new target in each block.
    chance: f32,
}

impl Drift {
    fn new(mean_interval: f32, sample_rate: f32) -> Self {
        Self {
            target: 0.5,
            value: Smoother::new(mean_interval * 0.5, sample_rate).starting_at(0.5),
            chance: block_time(sample_rate) / mean_interval,
        }
    }

    fn advance(&mut self, rng: &mut Pcg32) -> f32 {
        if rng.random::<f32>() < self.chance {
            self.target = rng.random();
        }
        self.value.follow(self.target);
        self.value.value()
    }
}

/// One continuous sound, in one channel.
struct Strand {
    drift: Drift,
    level: Smoother,
    filter: Filter,
}

impl Strand {
    fn new(drift_time: f32, sample_rate: f32) -> Self {
        Self {
            drift: Drift::new(drift_time, sample_rate),
            level: Smoother::new(LEVEL_TIME.min(drift_time), sample_rate),
            filter: Filter::default(),
        }
    }

    /// Adds the filtered `source` to one channel, with its gain moving toward `level`.
    fn render(
        &mut self,
        level: f32,
        mut source: impl FnMut() -> f32,
        channel: usize,
        output: &mut Block,
    ) {
        let gain = self.level.follow(level);
        if self.level.value() > 0.0 {
            for (index, frame) in output.iter_mut().enumerate() {
                frame[channel] += self.filter.process(source()) * gain.at(index);
            }
        }
    }
}

/// The continuous sounds of one channel. The two channels are independent, which makes them wide.
struct Side {
    rumble: Strand,
    hum: Strand,
    machine: Oscillator,
    breeze: Strand,
    rush: Strand,
}

pub(super) struct Ambience {
    sides: [Side; 2],
    whistle: Smoother,
    /// The strength of the rush, which moves its cutoff.
    rush: Smoother,
    noise: Noise,
    rng: Pcg32,
    sample_rate: f32,
}

impl Ambience {
    pub(super) fn new(seed: u64, sample_rate: f32) -> Self {
        let mut rng = Pcg32::seed_from_u64(seed);
        let side = |_| Side {
            rumble: Strand::new(SWELL_TIME, sample_rate),
            hum: Strand::new(FALTER_TIME, sample_rate),
            machine: Oscillator::at_phase(0.0),
            breeze: Strand::new(GUST_TIME, sample_rate),
            rush: Strand::new(BUFFET_TIME, sample_rate),
        };
        Self {
            sides: std::array::from_fn(side),
            whistle: Smoother::new(LEVEL_TIME, sample_rate),
            rush: Smoother::new(LEVEL_TIME, sample_rate),
            noise: Noise::new(rng.random(), sample_rate),
            rng,
            sample_rate,
        }
    }

    pub(super) fn render(&mut self, bed: Bed, output: &mut Block) {
        let rate = self.sample_rate;
        self.whistle.follow(bed.whistle);
        self.rush.follow(bed.rush);
        let breeze_q = BREEZE_Q + WHISTLE_Q * self.whistle.value();
        let rush_cutoff = RUSH_CUTOFF * (RUSH_OCTAVES * self.rush.value()).exp2();
        let mut noise = || self.noise.next_sample();
        for (channel, side) in self.sides.iter_mut().enumerate() {
            let swell = side.rumble.drift.advance(&mut self.rng);
            side.rumble
                .filter
                .tune(Response::Low, RUMBLE_CUTOFF, BUTTERWORTH_Q, rate);
            side.rumble.render(
                bed.rumble * RUMBLE_GAIN * swell.midpoint(0.5),
                &mut noise,
                channel,
                output,
            );

            let falter = side.hum.drift.advance(&mut self.rng).powi(2);
            side.machine.tune(
                Waveform::Saw,
                HUM_FREQUENCIES[channel] * (1.0 - HUM_SAG * falter),
                rate,
            );
            side.hum.filter.tune(Response::Low, HUM_CUTOFF, HUM_Q, rate);
            side.hum.render(
                bed.hum * HUM_GAIN * (1.0 - falter),
                || side.machine.next_sample(),
                channel,
                output,
            );

            // A narrower band passes less of the noise, by the square root of its width.
            let gust = side.breeze.drift.advance(&mut self.rng);
            side.breeze.filter.tune(
                Response::Band,
                BREEZE_CUTOFF * (GUST_OCTAVES * gust).exp2(),
                breeze_q,
                rate,
            );
            side.breeze.render(
                bed.breeze * BREEZE_GAIN * gust * breeze_q.sqrt(),
                &mut noise,
                channel,
                output,
            );

            let buffet = side.rush.drift.advance(&mut self.rng);
            side.rush
                .filter
                .tune(Response::Low, rush_cutoff, RUSH_Q, rate);
            side.rush.render(
                bed.rush * RUSH_GAIN * buffet.midpoint(1.0),
                &mut noise,
                channel,
                output,
            );
        }
    }
}
