//! The engine's output: levels, clipping, DC, clicks, spectra and placement; and that it allocates nothing.

use anydown::Pose;
use anydown::glam::{Quat, Vec3};

use super::{
    RATE, Rig, band_level, left, level, loudness, meter, peak, power_at, right, sharpest_edge,
};
use crate::sound::dsp::gain_of;
use crate::sound::effects::{Bank, Sound};
use crate::sound::engine::{Acoustics, Bed, CEILING, Command, Cue};
use crate::sound::music::{Direction, Mood};

const HALL: Acoustics = Acoustics {
    free_path: 20.0,
    enclosure: 1.0,
    far_echo: 1.0,
};
const STORM: Bed = Bed {
    rumble: 1.0,
    hum: 1.0,
    breeze: 1.0,
    whistle: 1.0,
    rush: 1.0,
};

fn music(mood: Mood, intensity: f32) -> Option<Direction> {
    Some(Direction {
        mood,
        intensity,
        depth: 0,
    })
}

/// Sends a frame of the worst fight there could be: every effect at once, close by, in a hall.
fn send_mayhem(rig: &mut Rig, frame: usize) {
    rig.conditions.acoustics = HALL;
    rig.conditions.bed = STORM;
    for (index, &sound) in Sound::ALL.iter().enumerate() {
        let direction = Quat::from_rotation_y((frame + index) as f32) * Vec3::X;
        rig.play(Cue::at(sound, direction * (index % 7) as f32, 45.0));
    }
}

#[test]
fn each_mood_has_its_loudness_a_full_spectrum_no_dc_and_survives_mono() {
    let moods = [
        (Mood::Menu, -23.0..-18.0),
        (Mood::Casing, -26.0..-20.0),
        (Mood::Threat, -23.0..-18.0),
        (Mood::Combat, -19.0..-15.0),
        (Mood::Alarm, -19.0..-15.0),
        (Mood::Boss, -19.0..-15.0),
        (Mood::Escape, -19.0..-15.0),
        (Mood::Tally, -23.0..-18.0),
        (Mood::Defeat, -25.0..-20.0),
    ];
    let mut rig = Rig::new(RATE);
    for (mood, range) in moods {
        rig.conditions.music = music(mood, 0.7);
        rig.run(4.0);
        let frames = rig.run(16.0);
        let loudness = loudness(&frames, RATE);
        assert!(range.contains(&loudness), "{mood:?}: {loudness} LUFS");
        let samples = left(&frames);
        let mean = samples.iter().sum::<f32>() / samples.len() as f32;
        assert!(mean.abs() < 1e-4, "{mood:?}: DC of {mean}");
        let mono = Vec::from_iter(frames.iter().map(|[left, right]| left.midpoint(*right)));
        assert!(
            level(&mono) > level(frames.as_flattened()) - 2.0,
            "{mood:?}"
        );

        // A laptop plays little below 200 Hz, and a mix that is loudest where the ear is keenest is tiring.
        let bass = band_level(&samples, 50, 200);
        let middle = band_level(&samples, 200, 2000);
        let presence = band_level(&samples, 2000, 6000);
        let air = band_level(&samples, 6000, 16_000);
        assert!(
            (-8.0..8.0).contains(&(bass - middle)),
            "{mood:?}: {bass} and {middle} dB"
        );
        assert!(
            presence < middle - 5.0 && air < middle - 8.0,
            "{mood:?}: {middle}, {presence} and {air} dB"
        );
    }
}

#[test]
fn the_worst_fight_does_not_clip_at_any_sample_rate() {
    for rate in [8000, 44_100, 96_000] {
        let mut rig = Rig::new(rate);
        rig.conditions.music = music(Mood::Escape, 1.0);
        let mut frames = Vec::new();
        for frame in 0..60 {
            send_mayhem(&mut rig, frame);
            frames.extend(rig.run(0.05));
        }
        let peak = peak(frames.as_flattened()) / gain_of(CEILING);
        assert!((0.99..1.0001).contains(&peak), "{rate} Hz: {peak}");
        let meter = meter(&frames, rate);
        assert!(meter.true_peak(0).unwrap().max(meter.true_peak(1).unwrap()) < 1.0);
    }
}

#[test]
fn the_devices_thread_neither_allocates_nor_frees() {
    assert_eq!(
        allocation_counter::measure(|| drop(std::hint::black_box(vec![1]))).count_total,
        1
    );
    let mut rig = Rig::new(16_000);
    let moods = [
        Mood::Menu,
        Mood::Combat,
        Mood::Alarm,
        Mood::Boss,
        Mood::Escape,
        Mood::Tally,
    ];
    let allocations = allocation_counter::measure(|| {
        for second in 0..48 {
            rig.conditions.music = music(moods[second / 8], 1.0);
            // This is more than the queue holds.
            (0..8).for_each(|frame| send_mayhem(&mut rig, frame));
            rig.remote.send(Command::ShiftOrigin(Vec3::X));
            for _ in 0..rig.rate {
                rig.engine.next_frame();
            }
        }
    });
    assert_eq!((allocations.count_total, allocations.count_current), (0, 0));
}

#[test]
fn every_effect_starts_and_ends_at_zero_has_no_dc_and_is_neither_lost_nor_deafening() {
    let bank = Bank::new(RATE as f32);
    for &sound in Sound::ALL {
        for take in 0..sound.take_count() {
            let samples = bank.samples(sound, take);
            assert_eq!(
                [samples[0], samples[samples.len() - 1]],
                [0.0; 2],
                "{sound:?}"
            );
            assert!(
                (0.05..1.4).contains(&peak(samples)),
                "{sound:?}: {}",
                peak(samples)
            );
            let mean = samples.iter().sum::<f32>() / samples.len() as f32;
            assert!(mean.abs() < 0.002, "{sound:?}: DC of {mean}");
        }
    }
}

#[test]
fn nothing_clicks_when_the_listener_the_room_or_a_setting_jumps_or_a_voice_is_stolen() {
    let mut rig = Rig::new(RATE);
    let mut frames = Vec::new();
    for step in 0..150 {
        // Each sound is louder than the last, and there are too many, so each takes another's voice.
        rig.play(Cue::at(
            Sound::Bounce,
            Vec3::X * (60.0 - 0.3 * step as f32),
            9.0,
        ));
        let conditions = &mut rig.conditions;
        conditions.listener = Pose::new(Vec3::ZERO, Quat::from_rotation_y((step / 3) as f32 * 2.5));
        conditions.acoustics = if step / 5 % 2 == 0 {
            HALL
        } else {
            Acoustics::default()
        };
        conditions.volume = f32::from(step / 11 % 3 != 2);
        conditions.muffling = f32::from(step / 17 % 2 == 1);
        frames.extend(rig.run(0.005));
    }
    frames.extend(rig.run(0.5));
    let samples = left(&frames);
    assert!(
        (0.1..0.7).contains(&peak(&samples)),
        "the limiter should be idle"
    );
    assert!(
        sharpest_edge(&samples) < 3e-4,
        "{}",
        sharpest_edge(&samples)
    );
}

#[test]
fn a_sound_is_louder_on_its_own_side_when_nearer_and_when_in_front() {
    let mut rig = Rig::new(RATE);
    let mut hear = |position| {
        rig.play(Cue::at(Sound::Screech, position, 20.0));
        rig.run(1.0)
    };
    let beside = hear(Vec3::X * 5.0);
    assert!((10.0..20.0).contains(&(level(&right(&beside)) - level(&left(&beside)))));
    let [here, half, behind] = [0.0, -20.0, 20.0].map(|z| hear(Vec3::Z * z));
    assert_eq!(left(&half), right(&half));
    assert!((level(&left(&here)) - level(&left(&half)) - 6.0).abs() < 0.5);
    assert!(band_level(&left(&behind), 4000, 8000) < band_level(&left(&half), 4000, 8000) - 6.0);
}

#[test]
fn a_sound_stays_where_it_is_when_the_listener_turns_and_when_the_origin_shifts() {
    let mut rig = Rig::new(RATE);
    let balance = |frames: Vec<_>| level(&right(&frames)) - level(&left(&frames));
    rig.play(Cue::at(Sound::Roar, Vec3::X * 5.0, 20.0));
    assert!(balance(rig.run(0.3)) > 10.0);
    let offset = Vec3::X * -1000.0;
    rig.remote.send(Command::ShiftOrigin(offset));
    rig.conditions.listener = Pose::new(offset, Quat::from_rotation_y(std::f32::consts::PI));
    rig.run(0.1);
    let frames = rig.run(0.6);
    assert!(level(&left(&frames)) > -30.0);
    assert!(balance(frames) < -10.0);
}

#[test]
fn the_musics_volume_leaves_effects_alone_and_the_main_volume_silences_everything() {
    let [with_music_off, with_no_music] = [music(Mood::Combat, 1.0), None].map(|music| {
        let mut rig = Rig::new(16_000);
        rig.conditions.music = music;
        rig.conditions.music_volume = 0.0;
        rig.play(Cue::centered(Sound::Blast));
        let frames = rig.run(1.0);
        rig.conditions.music_volume = 1.0;
        rig.conditions.volume = 0.0;
        send_mayhem(&mut rig, 0);
        rig.run(0.6);
        assert_eq!(peak(rig.run(0.2).as_flattened()), 0.0);
        frames
    });
    assert!(with_music_off == with_no_music && peak(with_music_off.as_flattened()) > 0.3);
}

#[test]
fn a_warning_at_its_own_range_stands_above_the_loudest_music_in_its_own_band() {
    let mut rig = Rig::new(RATE);
    rig.conditions.music_volume = 0.8;
    rig.conditions.music = music(Mood::Escape, 1.0);
    let music = band_level(&left(&rig.run(8.0)), 700, 3000);
    rig.conditions.music = None;
    rig.run(1.0);
    for (sound, seconds) in [
        (Sound::Spotted, 0.15),
        (Sound::Charge, 0.75),
        (Sound::Screech, 0.5),
    ] {
        rig.play(Cue::at(sound, Vec3::NEG_Z * 30.0, 30.0));
        let warning = band_level(&left(&rig.run(seconds)), 700, 3000);
        assert!(warning > music, "{sound:?}: {warning} dB under {music}");
    }
}

#[test]
fn the_music_makes_way_for_a_warning() {
    // The screech has no bass, so what is there is the music's.
    let [plain, ducked] = [None, Some(Sound::Screech)].map(|warning| {
        let mut rig = Rig::new(RATE);
        rig.conditions.music = music(Mood::Menu, 1.0);
        rig.run(1.0);
        if let Some(sound) = warning {
            rig.play(Cue::at(sound, Vec3::NEG_Z, 30.0));
        }
        rig.run(0.15);
        band_level(&left(&rig.run(0.3)), 50, 150)
    });
    assert!(
        (3.0..7.0).contains(&(plain - ducked)),
        "{plain} and {ducked} dB"
    );
}

#[test]
fn a_chime_is_in_the_key_of_the_music() {
    // The second sphere is in C, so the chime's last note is C6 and not A5.
    let mut rig = Rig::new(RATE);
    rig.conditions.music = Some(Direction {
        mood: Mood::Casing,
        intensity: 0.0,
        depth: 1,
    });
    rig.run(0.1);
    rig.conditions.music = None;
    rig.run(1.0);
    rig.play(Cue::centered(Sound::Good));
    let chime = left(&rig.run(0.6));
    assert!(power_at(&chime, 1046.5, RATE) > 100.0 * power_at(&chime, 880.0, RATE));
}

#[test]
fn numbers_that_are_not_finite_do_not_stay_in_the_sound() {
    let mut rig = Rig::new(16_000);
    rig.conditions.acoustics = HALL;
    let sound_conditions = rig.conditions;
    rig.play(Cue::at(Sound::Roar, Vec3::X, 20.0));
    rig.run(0.1);
    rig.conditions.listener = Pose::at(Vec3::NAN);
    rig.conditions.acoustics.free_path = f32::NAN;
    rig.conditions.bed.rush = f32::INFINITY;
    rig.conditions.music = music(Mood::Combat, f32::NAN);
    rig.play(Cue::at(Sound::Blast, Vec3::INFINITY, 20.0));
    rig.run(0.1);
    rig.conditions = sound_conditions;
    assert!(peak(rig.run(1.0).as_flattened()) > 0.1);
}
