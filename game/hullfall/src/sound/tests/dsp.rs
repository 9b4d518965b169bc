//! The building blocks, against what theory says of them.

use super::{RATE, decibels, energy, left, peak, power_at, reverberation_time, right};
use crate::sound::dsp::{
    BLOCK_FRAMES, BUTTERWORTH_Q, Decay, Filter, Frame, Limiter, MONO_SILENCE, Oscillator, Ramp,
    Response, Reverb, SILENCE, Waveform,
};

fn one_second_of(waveform: Waveform, frequency: f32, rate: u32) -> Vec<f32> {
    let mut oscillator = Oscillator::at_phase(0.0);
    oscillator.tune(waveform, frequency, rate as f32);
    (0..rate).map(|_| oscillator.next_sample()).collect()
}

/// Returns the level of all that is not a harmonic, in decibels from the whole. It takes one second of a whole number of hertz.
fn aliasing(samples: &[f32], frequency: u32, rate: u32) -> f64 {
    let harmonics = (frequency..rate / 2).step_by(frequency as usize);
    let harmonic_power: f64 = harmonics
        .map(|harmonic| power_at(samples, harmonic.into(), rate))
        .sum();
    decibels((1.0 - harmonic_power * f64::from(rate) / energy(samples)).abs())
}

#[test]
fn no_oscillator_aliases_where_a_naive_saw_does() {
    for rate in [44_100, 48_000] {
        for frequency in [113, 443, 1499, 1511, 2503, 7001] {
            for waveform in [Waveform::Saw, Waveform::Square, Waveform::Sine] {
                let aliasing = aliasing(
                    &one_second_of(waveform, frequency as f32, rate),
                    frequency,
                    rate,
                );
                assert!(aliasing < -60.0, "{frequency} Hz at {rate}: {aliasing} dB");
            }
        }
    }
    let naive =
        Vec::from_iter((0..RATE).map(|index| (index * 2503 % RATE) as f32 / RATE as f32 - 0.5));
    assert!(aliasing(&naive, 2503, RATE) > -15.0);
}

#[test]
fn a_butterworth_filter_is_3_db_down_at_its_cutoff_and_falls_12_db_an_octave() {
    let gain = |response, frequency: f32| {
        let mut filter = Filter::default();
        filter.tune(response, 400.0, BUTTERWORTH_Q, RATE as f32);
        let input = one_second_of(Waveform::Sine, frequency, RATE);
        let output = Vec::from_iter(input.iter().map(|&sample| filter.process(sample)));
        decibels(energy(&output[24_000..]) / energy(&input[24_000..]))
    };
    for frequency in [100.0, 400.0, 1600.0] {
        let ratio = f64::from(frequency / 400.0_f32).powi(4);
        assert!((gain(Response::Low, frequency) + decibels(1.0 + ratio)).abs() < 0.1);
        assert!((gain(Response::High, frequency) + decibels(1.0 + 1.0 / ratio)).abs() < 0.1);
    }
}

#[test]
fn a_reverb_decays_in_the_time_asked_with_unit_energy_and_uncorrelated_sides() {
    for (mean_delay, time, rate) in [
        (0.0175, 0.5, 48_000),
        (0.064, 3.0, 44_100),
        (0.11, 3.6, 96_000),
    ] {
        let mut reverb = Reverb::new(mean_delay, rate as f32);
        let mut response: Vec<Frame> = Vec::new();
        while response.len() < (time * rate as f32) as usize {
            let mut input = MONO_SILENCE;
            input[0] = f32::from(response.is_empty());
            let mut output = SILENCE;
            reverb.process(
                &input,
                Ramp::new(1.0, 1.0),
                Decay {
                    low: time,
                    high: time,
                },
                &mut output,
            );
            response.extend(output);
        }
        let measured = reverberation_time(&left(&response), rate);
        assert!(
            (measured / time - 1.0).abs() < 0.05,
            "{measured} s for {time}"
        );
        let total = energy(response.as_flattened());
        assert!(decibels(total).abs() < 1.5, "{total}");
        assert!(decibels(energy(&left(&response)) / energy(&right(&response))).abs() < 1.0);
        let shared: f32 = response.iter().map(|frame| frame[0] * frame[1]).sum();
        assert!(f64::from(shared).abs() < 0.15 * total, "{shared}");
    }
}

#[test]
fn the_limiter_leaves_quiet_sound_alone_and_turns_loud_sound_down_without_distorting_it() {
    let limited = |gain: f32| {
        let mut limiter = Limiter::new(0.5, RATE as f32);
        let mut output = Vec::new();
        for chunk in one_second_of(Waveform::Sine, 60.0, RATE)
            .repeat(2)
            .as_chunks::<BLOCK_FRAMES>()
            .0
        {
            let mut block = chunk.map(|sample| [sample * gain; 2]);
            limiter.process(&mut block);
            output.extend(left(&block));
        }
        output
    };
    let quiet = limited(0.25);
    let input = one_second_of(Waveform::Sine, 60.0, RATE);
    assert!(
        input
            .iter()
            .zip(&quiet[BLOCK_FRAMES..])
            .all(|(input, &output)| input * 0.25 == output)
    );
    let loud = limited(8.0);
    assert!((0.49..0.500_01).contains(&peak(&loud)));
    let settled = &loud[RATE as usize..];
    let distortion = 1.0 - power_at(settled, 60.0, RATE) * f64::from(RATE) / energy(settled);
    assert!(decibels(distortion.abs()) < -60.0, "{distortion}");
}
