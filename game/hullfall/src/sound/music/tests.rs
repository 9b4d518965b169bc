//! The score and its transitions, as notes and as sound.

use std::collections::HashSet;

use super::phrase::{BARS_PER_CHORD, BARS_PER_PHRASE, MAX_PARTS};
use super::styles::{self, Role};
use super::synth::MAX_VOICES;
use super::*;
use crate::sound::dsp::{BLOCK_FRAMES, Frame};
use crate::sound::tests::{RATE, left, level, peak, power_at, sharpest_edge};

const MOODS: [Mood; 9] = [
    Mood::Menu,
    Mood::Casing,
    Mood::Threat,
    Mood::Combat,
    Mood::Alarm,
    Mood::Boss,
    Mood::Escape,
    Mood::Tally,
    Mood::Defeat,
];

fn direction(mood: Mood, intensity: f32) -> Direction {
    Direction {
        mood,
        intensity,
        depth: 0,
    }
}

/// Returns the events of the next step.
fn step(sequencer: &mut Sequencer, direction: Direction) -> Vec<Event> {
    let mut events = Vec::new();
    sequencer.step(direction, &mut |event| events.push(event));
    events
}

fn notes(events: Vec<Event>) -> impl Iterator<Item = Note> {
    events.into_iter().filter_map(|event| match event {
        Event::Note(note) => Some(note),
        _ => None,
    })
}

fn is_pitched(note: &Note) -> bool {
    use Instrument::*;
    !matches!(
        note.instrument,
        Kick | Snare | Rim | Hat | Tom | Anvil | Crash | Riser | Boom
    )
}

fn render(music: &mut Music, direction: Direction, seconds: f32) -> Vec<Frame> {
    let blocks = (seconds * music.sample_rate) as usize / BLOCK_FRAMES;
    (0..blocks).flat_map(|_| music.render(direction)).collect()
}

#[test]
fn every_pattern_fits_its_bars_and_every_chord_has_a_perfect_fifth() {
    for mood in MOODS {
        let style = styles::of(mood);
        let steps_per_chord = style.steps_per_bar * BARS_PER_CHORD;
        assert!(style.parts.len() <= MAX_PARTS && style.progressions.len() > 1);
        assert!(style.step_time() * ECHO_STEPS < MAX_ECHO_TIME);
        for part in style.parts {
            for pattern in part.patterns {
                assert!(
                    pattern
                        .bytes()
                        .all(|symbol| b"Xxo?23578-.".contains(&symbol)),
                    "{pattern}"
                );
                assert_eq!(steps_per_chord % pattern.len(), 0, "{mood:?}: {pattern}");
                assert!(
                    part.role != Role::Tune || pattern.len() == steps_per_chord,
                    "{pattern}"
                );
            }
        }
        for &root in style.progressions.as_flattened() {
            let fifth = style.scale[(root as usize + 4) % 7] - style.scale[root as usize];
            assert_eq!(fifth.rem_euclid(12), 7, "{mood:?}: degree {root}");
        }
    }
}

#[test]
fn the_menu_opens_with_the_theme_on_the_white_keys_of_a_minor() {
    for seed in 0..20 {
        let mut sequencer = Sequencer::new(seed);
        let played = Vec::from_iter(
            (0..128).flat_map(|_| notes(step(&mut sequencer, direction(Mood::Menu, 1.0)))),
        );
        let white_keys = [0, 2, 4, 5, 7, 9, 11];
        assert!(
            played
                .iter()
                .filter(|note| is_pitched(note))
                .all(|note| white_keys.contains(&(note.pitch % 12)))
        );
        let tune = played
            .iter()
            .filter(|note| note.instrument == Instrument::Bell);
        // A5, E5, F5, E5, C5, A4.
        assert_eq!(
            Vec::from_iter(tune.take(6).map(|note| note.pitch)),
            [81, 76, 77, 76, 72, 69]
        );
    }
}

#[test]
fn a_note_is_at_concert_pitch_at_any_sample_rate() {
    for rate in [22_050, 48_000] {
        let mut synth = Synth::new(0, rate as f32);
        synth.obey(Event::Tempo { step_time: 1.0 });
        synth.obey(Event::Note(Note {
            instrument: Instrument::Bell,
            pitch: 60,
            steps: 2,
            gain: 1.0,
            brightness: 0.0,
            pan: 0.0,
        }));
        let frames =
            Vec::from_iter((0..2 * rate as usize / BLOCK_FRAMES).flat_map(|_| synth.render().dry));
        let [flat, middle_c, sharp] =
            [261.1, 261.63, 262.1].map(|frequency| power_at(&left(&frames), frequency, rate));
        assert!(middle_c > 3.0 * flat.max(sharp));
    }
}

#[test]
fn in_fifteen_minutes_of_one_mood_nine_phrases_in_ten_are_new() {
    for mood in MOODS {
        for seed in 0..4 {
            let style = styles::of(mood);
            let steps = style.steps_per_bar * BARS_PER_PHRASE;
            let phrase_count = (15.0 * 60.0 / (steps as f32 * style.step_time())) as usize;
            let mut sequencer = Sequencer::new(seed);
            let mut phrases: Vec<Vec<_>> = Vec::new();
            for _ in 0..phrase_count {
                // Drums, ghost notes and dynamics do not make a phrase a new one.
                let mut phrase = Vec::new();
                for index in 0..steps {
                    let played =
                        notes(step(&mut sequencer, direction(mood, 0.7))).filter(is_pitched);
                    phrase.extend(
                        played
                            .filter(|note| note.gain > 0.36)
                            .map(|note| (index, note.instrument, note.pitch)),
                    );
                }
                phrases.push(phrase);
            }
            let repeats = phrases.len() - HashSet::<&Vec<_>>::from_iter(&phrases).len();
            assert!(
                repeats * 10 <= phrases.len(),
                "{mood:?}: {repeats} of {}",
                phrases.len()
            );
        }
    }
}

#[test]
fn each_mood_of_a_raid_gains_layers_as_the_threat_rises_and_loses_none() {
    for mood in [
        Mood::Casing,
        Mood::Threat,
        Mood::Combat,
        Mood::Alarm,
        Mood::Boss,
        Mood::Escape,
    ] {
        let [low, middle, high] = [0.0, 0.5, 1.0].map(|intensity| {
            let mut sequencer = Sequencer::new(3);
            Vec::from_iter(
                (0..8000).flat_map(|_| notes(step(&mut sequencer, direction(mood, intensity)))),
            )
        });
        let band = |notes: &[Note]| {
            HashSet::<Instrument>::from_iter(notes.iter().map(|note| note.instrument))
        };
        assert!(band(&low).is_subset(&band(&middle)) && band(&middle).is_subset(&band(&high)));
        assert!(band(&high).len() >= band(&low).len() + 2, "{mood:?}");
        assert!(
            low.len() < middle.len() && middle.len() < high.len(),
            "{mood:?}"
        );
    }
}

#[test]
fn danger_arrives_on_the_next_beat_and_calm_waits_for_the_next_chord() {
    let changes = [
        (Mood::Casing, Mood::Combat, 4, false),
        (Mood::Casing, Mood::Threat, 16, false),
        (Mood::Threat, Mood::Alarm, 4, true),
        (Mood::Combat, Mood::Escape, 4, true),
        (Mood::Escape, Mood::Defeat, 4, true),
        (Mood::Alarm, Mood::Combat, 32, false),
        (Mood::Boss, Mood::Threat, 28, false),
        (Mood::Escape, Mood::Tally, 32, false),
    ];
    for (from, to, grid, is_break) in changes {
        for asked_at in 1..140_usize {
            let mut sequencer = Sequencer::new(0);
            for _ in 0..asked_at {
                step(&mut sequencer, direction(from, 0.5));
            }
            for index in asked_at..=asked_at.next_multiple_of(grid) {
                let events = step(&mut sequencer, direction(to, 0.5));
                let has_changed = events
                    .iter()
                    .any(|event| matches!(event, Event::Tempo { .. }));
                assert_eq!(
                    has_changed,
                    index % grid == 0,
                    "{from:?} to {to:?} at {index}"
                );
                assert_eq!(events.contains(&Event::TapeStop), has_changed && is_break);
            }
        }
    }
}

#[test]
fn a_player_who_falls_in_and_out_of_earshot_of_one_alarm_hears_one_break() {
    let mut sequencer = Sequencer::new(0);
    let mut count_breaks = |mood, steps| {
        let events = (0..steps).flat_map(|_| step(&mut sequencer, direction(mood, 0.5)));
        events.filter(|&event| event == Event::TapeStop).count()
    };
    // A step of the threat's music lasts 0.13 s.
    for (steps_away, breaks) in [(100, 1), (100, 0), (300, 0), (500, 1)] {
        assert_eq!(count_breaks(Mood::Threat, steps_away), 0);
        assert_eq!(count_breaks(Mood::Alarm, 100), breaks);
    }
}

#[test]
fn an_alarm_breaks_the_music_off_before_it_comes_back_louder() {
    let mut music = Music::new(0, RATE as f32);
    // At 96 beats a minute, the thirteenth beat is at 7.5 s.
    let before = left(&render(&mut music, direction(Mood::Casing, 0.5), 7.49));
    let after = left(&render(&mut music, direction(Mood::Alarm, 0.5), 4.0));
    let between = |start: f32, end: f32| {
        level(&after[(start * RATE as f32) as usize..(end * RATE as f32) as usize])
    };
    assert!(
        between(1.0, 1.2) < level(&before) - 10.0,
        "{} in the gap",
        between(1.0, 1.2)
    );
    assert!(between(1.7, 3.9) > level(&before) + 4.0);
}

#[test]
fn no_change_of_mood_clicks() {
    // Drums and bright notes would hide a click, so the synthesizer gets only the sustained parts, dulled.
    let mut sequencer = Sequencer::new(5);
    let mut synth = Synth::new(5, RATE as f32);
    let mut samples = Vec::new();
    for mood in MOODS {
        for _ in 0..40 {
            for event in step(&mut sequencer, direction(mood, 1.0)) {
                match event {
                    Event::Note(note)
                        if !matches!(
                            note.instrument,
                            Instrument::Pad | Instrument::Sub | Instrument::Brass
                        ) => {}
                    Event::Note(note) => synth.obey(Event::Note(Note {
                        brightness: -3.0,
                        ..note
                    })),
                    event => synth.obey(event),
                }
            }
            let blocks = (synth.step_time() * RATE as f32) as usize / BLOCK_FRAMES;
            samples.extend((0..blocks).flat_map(|_| left(&synth.render().dry)));
        }
    }
    assert!(peak(&samples) > 0.1);
    assert!(
        sharpest_edge(&samples) < 5e-4,
        "{}",
        sharpest_edge(&samples)
    );
}

#[test]
fn no_mood_runs_out_of_voices() {
    // The number of voices does not depend on the sample rate, so a low one saves time.
    let mut music = Music::new(2, 2000.0);
    for mood in MOODS {
        for _ in 0..180 * 2000 / BLOCK_FRAMES {
            music.render(direction(mood, 1.0));
            assert!(music.synth.voice_count() < MAX_VOICES, "{mood:?}");
        }
    }
}
