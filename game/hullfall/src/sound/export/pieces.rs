//! The pieces that can be rendered, and the scripts of all but the heist.

use anydown::glam::Vec3;
use anydown::{Invalid, Level, Pose, Scene, Shape, Solid};
use hullfall_profile::Settings;

use super::{FRAME_RATE, Performer};
use crate::sound::director::acoustics::{Probe, occlusion};
use crate::sound::director::derelict;
use crate::sound::effects::Sound;
use crate::sound::engine::{Acoustics, Command, Conditions, Cue, Emitter, Remote};
use crate::sound::music::{Direction, Mood};

/// The moods of the suite, in turn.
const SUITE: [Mood; 10] = [
    Mood::Menu,
    Mood::Casing,
    Mood::Threat,
    Mood::Combat,
    Mood::Alarm,
    Mood::Threat,
    Mood::Boss,
    Mood::Escape,
    Mood::Tally,
    Mood::Defeat,
];
/// The time that each mood of the suite has by default, in seconds.
const SUITE_MOOD_TIME: u32 = 24;
/// The default length of one mood, in seconds.
const MOOD_TIME: u32 = 120;
/// The default limit on the length of a heist, in seconds.
const HEIST_TIME: u32 = 300;
/// The time that each effect has, in seconds.
const EFFECT_TIME: u32 = 2;

/// The sizes of the closed spaces that are heard after the open ground, in metres.
const ROOMS: [Vec3; 3] = [
    Vec3::new(3.0, 3.0, 30.0),
    Vec3::new(12.0, 5.0, 12.0),
    Vec3::new(45.0, 30.0, 45.0),
];
/// The size of the open ground, in metres.
const GROUND: Vec3 = Vec3::new(400.0, 1.0, 400.0);
/// The thickness of the rooms' walls, in metres.
const WALL_THICKNESS: f32 = 0.4;
/// The height of the listener above the floor, in metres.
const EAR_HEIGHT: f32 = 1.6;
/// The time that each space has, in seconds.
const SPACE_TIME: u32 = 12;
/// Where the last sound in each space comes from, relative to the listener. It is outside all the rooms.
const OUTSIDE: Vec3 = Vec3::new(25.0, 0.0, -5.0);
/// The distance at which that sound is half as loud, in metres.
const OUTSIDE_RANGE: f32 = 45.0;

/// What `hullfall sound` can render. The doc comments are the text of `--help`.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Piece {
    Menu,
    Casing,
    Threat,
    Combat,
    Alarm,
    Boss,
    Escape,
    Tally,
    Defeat,
    /// All of those moods, with the transitions between them
    Suite,
    /// Each sound effect in turn
    Effects,
    /// The same sounds on open ground, in a corridor, in a room and in a hall
    Spaces,
    /// Everything that a bot hears as it plays
    Heist,
}

impl Piece {
    pub(super) fn default_seconds(self) -> u32 {
        match self {
            Self::Suite => SUITE.len() as u32 * SUITE_MOOD_TIME,
            Self::Effects => Sound::ALL.len() as u32 * EFFECT_TIME,
            Self::Spaces => (ROOMS.len() as u32 + 1) * SPACE_TIME,
            Self::Heist => HEIST_TIME,
            _ => MOOD_TIME,
        }
    }

    fn moods(self) -> &'static [Mood] {
        match self {
            Self::Menu => &[Mood::Menu],
            Self::Casing => &[Mood::Casing],
            Self::Threat => &[Mood::Threat],
            Self::Combat => &[Mood::Combat],
            Self::Alarm => &[Mood::Alarm],
            Self::Boss => &[Mood::Boss],
            Self::Escape => &[Mood::Escape],
            Self::Tally => &[Mood::Tally],
            Self::Defeat => &[Mood::Defeat],
            Self::Suite => &SUITE,
            Self::Effects | Self::Spaces | Self::Heist => &[],
        }
    }
}

/// A space, as the game measures it.
struct Place {
    acoustics: Acoustics,
    /// The occlusion of a sound from [`OUTSIDE`].
    occlusion: f32,
}

impl Place {
    /// Measures the space round the origin, where there is only `solid`.
    fn measure(solid: Solid) -> Result<Self, Invalid> {
        let mut scene = Scene::default();
        scene.solids.push(solid);
        let level = Level::new(scene)?;
        let mut probe = Probe::default();
        probe.advance(&level.world, Vec3::ZERO, 0.0, 0.0);
        Ok(Self {
            acoustics: Acoustics {
                far_echo: 1.0,
                ..probe.acoustics()
            },
            occlusion: occlusion(&level.world, Vec3::ZERO, OUTSIDE, 0.0),
        })
    }

    fn all() -> Result<Vec<Self>, Invalid> {
        let ground = Solid::new(Shape::cuboid(GROUND))
            .placed(Pose::at(Vec3::NEG_Y * (EAR_HEIGHT + GROUND.y * 0.5)));
        let rooms = ROOMS.map(|size| {
            let center = Pose::at(Vec3::Y * (size.y * 0.5 - EAR_HEIGHT));
            Solid::new(Shape::cuboid(size))
                .shell(WALL_THICKNESS)
                .placed(center)
        });
        [ground]
            .into_iter()
            .chain(rooms)
            .map(Self::measure)
            .collect()
    }

    /// Returns the sound that starts at this whole second in the place.
    fn cue(&self, second: u32) -> Option<Cue> {
        let outside = Emitter {
            position: OUTSIDE,
            range: OUTSIDE_RANGE,
            occlusion: self.occlusion,
        };
        match second {
            1 | 2 => Some(Cue::centered(Sound::Step)),
            3 => Some(Cue::centered(Sound::Carbine)),
            8 => Some(Cue {
                sound: Sound::Blast,
                emitter: Some(outside),
            }),
            _ => None,
        }
    }
}

/// A piece that follows a script.
pub(super) struct Performance {
    piece: Piece,
    places: Vec<Place>,
    frame: u32,
    frame_count: u32,
}

impl Performance {
    pub(super) fn new(piece: Piece, seconds: u32) -> Result<Self, Invalid> {
        Ok(Self {
            piece,
            places: Place::all()?,
            frame: 0,
            frame_count: seconds * FRAME_RATE,
        })
    }

    /// Shares the time among the piece's moods, and raises the intensity of each from 0 to 1.
    fn direction(&self) -> Option<Direction> {
        let moods = self.piece.moods();
        let position = self.frame as f32 / self.frame_count as f32 * moods.len() as f32;
        Some(Direction {
            mood: *moods.get(position as usize)?,
            intensity: position.fract(),
            depth: 0,
        })
    }
}

impl Performer for Performance {
    fn perform_frame(&mut self, remote: &mut Remote) -> Option<Conditions> {
        let settings = Settings::default();
        let mut conditions = Conditions {
            music: self.direction(),
            volume: settings.volume,
            music_volume: settings.music_volume,
            ..Conditions::default()
        };
        let second = self.frame / FRAME_RATE;
        let mut cue = None;
        if self.piece == Piece::Effects && second % EFFECT_TIME == 1 {
            cue = Some(Cue::centered(
                Sound::ALL[(second / EFFECT_TIME) as usize % Sound::ALL.len()],
            ));
        } else if self.piece == Piece::Spaces {
            let place = &self.places[(second / SPACE_TIME) as usize % self.places.len()];
            conditions.acoustics = place.acoustics;
            conditions.bed = derelict::theme(None).bed(place.acoustics.enclosure);
            cue = place.cue(second % SPACE_TIME);
        }
        remote.send(Command::Update(conditions));
        if let Some(cue) = cue
            && self.frame.is_multiple_of(FRAME_RATE)
        {
            remote.send(Command::Play(cue));
        }
        self.frame += 1;
        Some(conditions)
    }
}
