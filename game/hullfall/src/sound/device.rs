//! Plays the engine on the default output device, in whichever sample format that takes.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    Data, FromSample, I24, SampleFormat, SizedSample, StreamConfig, SupportedStreamConfig, U24,
};

use super::engine::{Engine, Remote};

/// The largest 24-bit sample, as a fraction of full scale. Converting 1.0 would wrap round to −1.0.
const MAX_AMPLITUDE: f32 = 1.0 - 1.0 / (1 << 23) as f32;
/// The sample rate to ask for where a device offers a range, in hertz.
const PREFERRED_RATE: u32 = 48_000;

/// A function that fills a device's buffer from the engine.
type Writer = fn(&mut Data, &StreamConfig, &mut Engine);

/// An engine that is playing on a device.
pub(super) struct Output {
    /// The device plays for as long as this is kept.
    _stream: cpal::Stream,
    pub(super) remote: Remote,
}

/// Starts an engine with this `seed` on the default device. If its default configuration does not
/// work, its others are tried, best first.
///
/// The error is a sentence for the player, with no full stop.
pub(super) fn open(seed: u64) -> Result<Output, String> {
    let device = cpal::default_host()
        .default_output_device()
        .ok_or("There is no sound device")?;
    let mut first_error = None;
    let default_config = device.default_output_config();
    for config in default_config.into_iter().chain(other_configs(&device)) {
        match start(&device, &config, seed) {
            Ok(output) => return Ok(output),
            Err(cause) => _ = first_error.get_or_insert(cause),
        }
    }
    Err(match first_error {
        Some(cause) => format!("The sound device cannot be used ({cause})"),
        None => "There is no sound device".to_owned(),
    })
}

/// Lists the device's configurations, best first, each at the rate nearest to [`PREFERRED_RATE`].
fn other_configs(device: &cpal::Device) -> Vec<SupportedStreamConfig> {
    let mut ranges = Vec::from_iter(device.supported_output_configs().into_iter().flatten());
    ranges.sort_by(|a, b| b.cmp_default_heuristics(a));
    let nearest_rate = |range: cpal::SupportedStreamConfigRange| {
        range.try_with_sample_rate(
            PREFERRED_RATE
                .max(range.min_sample_rate())
                .min(range.max_sample_rate()),
        )
    };
    ranges.into_iter().filter_map(nearest_rate).collect()
}

fn start(
    device: &cpal::Device,
    supported: &SupportedStreamConfig,
    seed: u64,
) -> Result<Output, Box<dyn std::error::Error>> {
    let format = supported.sample_format();
    let write =
        writer(format).ok_or_else(|| format!("it takes {format} samples, which are not PCM"))?;
    let config = supported.config();
    let (mut engine, remote) = Engine::new(config.sample_rate, seed);
    let fill =
        move |data: &mut Data, _: &cpal::OutputCallbackInfo| write(data, &config, &mut engine);
    // A device that is unplugged leaves the game silent.
    let stream = device.build_output_stream_raw(&supported.config(), format, fill, |_| {}, None)?;
    stream.play()?;
    Ok(Output {
        _stream: stream,
        remote,
    })
}

/// Returns the writer for a PCM format. The one-bit DSD formats have none.
fn writer(format: SampleFormat) -> Option<Writer> {
    let writer: Writer = match format {
        SampleFormat::I8 => write::<i8>,
        SampleFormat::I16 => write::<i16>,
        SampleFormat::I24 => write::<I24>,
        SampleFormat::I32 => write::<i32>,
        SampleFormat::I64 => write::<i64>,
        SampleFormat::U8 => write::<u8>,
        SampleFormat::U16 => write::<u16>,
        SampleFormat::U24 => write::<U24>,
        SampleFormat::U32 => write::<u32>,
        SampleFormat::U64 => write::<u64>,
        SampleFormat::F32 => write::<f32>,
        SampleFormat::F64 => write::<f64>,
        _ => return None,
    };
    Some(writer)
}

fn write<T: SizedSample + FromSample<f32>>(
    data: &mut Data,
    config: &StreamConfig,
    engine: &mut Engine,
) {
    let Some(samples) = data.as_slice_mut::<T>() else {
        return;
    };
    for frame in samples.chunks_mut(usize::from(config.channels)) {
        write_frame(frame, engine.next_frame());
    }
}

/// Writes one sample for each channel. A mono device gets the mean, and channels past the second are silent.
fn write_frame<T: SizedSample + FromSample<f32>>(frame: &mut [T], [left, right]: [f32; 2]) {
    let sample = |amplitude: f32| T::from_sample(amplitude.clamp(-1.0, MAX_AMPLITUDE));
    match frame {
        [] => {}
        [mono] => *mono = sample(left.midpoint(right)),
        [first, second, rest @ ..] => {
            *first = sample(left);
            *second = sample(right);
            rest.fill(T::EQUILIBRIUM);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns a three-channel frame with the left at half scale and the right at full negative scale.
    fn frame<T: SizedSample + FromSample<f32>>() -> [T; 3] {
        let mut frame = [T::from_sample(0.25_f32); 3];
        write_frame(&mut frame, [0.5, -1.0]);
        frame
    }

    #[test]
    fn each_pcm_format_has_a_writer_and_its_own_scale_and_silence() {
        use SampleFormat as F;
        let pcm = [
            F::I8,
            F::I16,
            F::I24,
            F::I32,
            F::I64,
            F::U8,
            F::U16,
            F::U24,
            F::U32,
            F::U64,
            F::F32,
            F::F64,
        ];
        assert!(pcm.into_iter().all(|format| writer(format).is_some()));
        assert_eq!(frame::<i8>(), [64, -128, 0]);
        assert_eq!(frame::<i16>(), [1 << 14, i16::MIN, 0]);
        assert_eq!(frame::<I24>().map(I24::inner), [1 << 22, -(1 << 23), 0]);
        assert_eq!(frame::<i32>(), [1 << 30, i32::MIN, 0]);
        assert_eq!(frame::<i64>(), [1 << 62, i64::MIN, 0]);
        assert_eq!(frame::<u8>(), [192, 0, 128]);
        assert_eq!(frame::<u16>(), [3 << 14, 0, 1 << 15]);
        assert_eq!(frame::<U24>().map(U24::inner), [3 << 22, 0, 1 << 23]);
        assert_eq!(frame::<u32>(), [3 << 30, 0, 1 << 31]);
        assert_eq!(frame::<u64>(), [3 << 62, 0, 1 << 63]);
        assert_eq!(frame::<f32>(), [0.5, -1.0, 0.0]);
        assert_eq!(frame::<f64>(), [0.5, -1.0, 0.0]);
    }

    #[test]
    fn full_scale_fits_in_24_bits() {
        let mut mono = [I24::from_sample_(0.0_f32)];
        write_frame(&mut mono, [1.0, 1.0]);
        assert_eq!(mono[0].inner(), (1 << 23) - 1);
    }
}
