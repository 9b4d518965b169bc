//! What the whole crew knows of a heist.

use anydown::glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Core, Fixtures, Setting};
use crate::PlayerId;
use crate::tuning::{self, DT, ticks};

/// Which run is played. The same contract makes the same spheres on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contract {
    /// Decides the spheres, their objectives and their loot.
    pub seed: u64,
    /// How many there are. Clearing the last wins.
    pub spheres: u8,
    /// Their radius in metres, from 200 to 600.
    pub radius: u16,
    /// What it is for.
    pub purpose: Purpose,
}

/// What a [`Contract`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// The game.
    Heist,
    /// The tutorial: one step at a time, and nothing hurts.
    Lesson,
    /// For measuring: nothing hurts, and this many enemies are kept on the hunt. With any, there is no clock.
    Drill(u8),
}

impl Contract {
    /// The tutorial.
    pub const LESSON: Self = Self {
        seed: 0,
        spheres: 1,
        radius: 200,
        purpose: Purpose::Lesson,
    };

    /// The usual run.
    pub fn new(seed: u64) -> Self {
        let radius = anydown::worldgen::Chain::RADIUS as u16;
        Self {
            seed,
            spheres: tuning::SPHERES,
            radius,
            purpose: Purpose::Heist,
        }
    }
}

/// Where a run has got to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// The crew is on the bridge before a sphere, deciding.
    Muster,
    /// The clock is running.
    Raid,
    /// The run has ended.
    Over(Outcome),
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// Someone got out of the last sphere.
    Won,
    /// Everyone went home.
    Home,
    /// Nobody got out.
    Lost,
}

/// What a player on a bridge wants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    /// They have not said.
    #[default]
    Undecided,
    /// Into the next sphere.
    GoOn,
    /// To leave with what they have banked.
    Home,
}

/// What killed a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Death {
    /// Nobody revived them.
    Wounds,
    /// The gate closed on them.
    Crushed,
    /// The gate closed before them.
    LeftBehind,
}

/// How a player is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Condition {
    /// Playing.
    #[default]
    Up,
    /// Waiting to be revived, until this tick.
    Down(u64),
    /// Watching, until the next bridge.
    Dead(Death),
    /// The same, for one who was not there when the entry closed.
    Late,
}

/// One player's line on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// How they are.
    pub condition: Condition,
    /// What they want.
    pub choice: Choice,
    /// They are beyond this sphere's exit.
    pub is_out: bool,
    /// Credits that they have carried out in this run. It only grows.
    pub banked: u32,
    /// Credits that they have died with.
    pub lost: u32,
    /// Enemies that they have killed.
    pub kills: u16,
    /// Spheres that they have got out of.
    pub spheres: u8,
}

/// What an objective asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Job {
    /// Hack a relay.
    Transmitter,
    /// Kill the marked enemy that has the key.
    Keyholder,
    /// Throw a breaker on an outer wall.
    Breaker,
    /// Shoot a shield emitter.
    Emitter,
    /// Start the tower's power source.
    PowerSource,
    /// Stay with it.
    SpinUp,
    /// Kill the boss.
    Boss,
    /// Bring the core to its socket.
    Core,
    /// Hack a terminal.
    Terminal,
    /// Kill enemies.
    Cull,
    /// Kill them while falling.
    AirKills,
    /// Pick up salvage.
    Salvage,
    /// Kill a marked heavy.
    Bounty,
    /// Find a hidden cache.
    Cache,
    /// Come to a point on the ground.
    Walk,
    /// Come to a point in the air.
    Fall,
    /// Roll out of a landing.
    Roll,
    /// Crack a strongbox.
    Crack,
    /// Silence an alarm.
    Silence,
}

/// An objective.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// What it asks.
    pub job: Job,
    /// Where, and which way is up there.
    pub site: Option<(Vec3, Vec3)>,
    /// The slot of the enemy to kill.
    pub foe: Option<u16>,
    /// How much of it has been done.
    pub done: u8,
    /// How much there is.
    pub of: u8,
    /// Seconds that it buys. A part of the key objective buys none.
    pub seconds: u8,
    /// The tick at which it lapses, if it does.
    pub until: Option<u64>,
}

impl Task {
    pub(super) fn new(job: Job, site: Option<(Vec3, Vec3)>) -> Self {
        Self {
            job,
            site,
            foe: None,
            done: 0,
            of: 1,
            seconds: 0,
            until: None,
        }
    }

    /// It is a part of the key objective.
    pub fn is_key(&self) -> bool {
        self.seconds == 0
    }
}

/// An alarm that is sounding.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alarm {
    /// Where its siren is, and which way is up there.
    pub site: (Vec3, Vec3),
    /// The tick at which it began.
    pub since: u64,
}

impl Alarm {
    /// Metres that it has spread by `tick`.
    pub fn radius(&self, tick: f64) -> f32 {
        ((tick - self.since as f64).max(0.0) * DT) as f32 * tuning::ALARM_SPEED
    }

    /// The first tick at which it can be silenced.
    pub fn opens_at(&self) -> u64 {
        self.since + ticks(tuning::SIREN.0)
    }
}

/// What the whole crew knows. Positions are in the frame of sphere `depth`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Board {
    /// The sphere that is being robbed, or is next, from zero.
    pub depth: usize,
    /// Where the run has got to.
    pub phase: Phase,
    /// Gates and fields.
    pub fixtures: Fixtures,
    /// The tick at which the clock started.
    pub began: u64,
    /// The tick at which it runs out.
    pub deadline: u64,
    /// In tenths.
    pub threat: u8,
    /// Stages of the key objective that are done, and how many there are.
    pub stage: (u8, u8),
    /// The boss's phase, from zero.
    pub boss_phase: u8,
    /// The puzzle's core.
    pub core: Option<Core>,
    /// Everyone who is in the game.
    pub crew: Vec<(PlayerId, Standing)>,
    /// Those that are sounding.
    pub alarms: Vec<Alarm>,
    /// The present stage of the key objective, and whatever else would buy time.
    pub tasks: Vec<Task>,
}

impl Board {
    /// The key objective is done.
    pub fn is_unlocked(&self) -> bool {
        self.phase == Phase::Raid && self.stage.0 == self.stage.1
    }

    /// This player's line.
    pub fn standing(&self, player: PlayerId) -> Option<&Standing> {
        self.crew
            .iter()
            .find(|(id, _)| *id == player)
            .map(|(_, standing)| standing)
    }

    /// How the gates and fields of `zone` are in `tick`.
    pub fn setting(&self, zone: usize, tick: u64) -> Setting {
        self.fixtures
            .setting(zone as isize - self.depth as isize, tick)
    }
}

/// Something that the whole crew is told.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line describes its fields")]
pub enum Notice {
    /// The entry opens, and the clock starts.
    Began,
    /// An objective is offered that buys this many seconds.
    Offered { job: Job, seconds: u8 },
    /// One is done, and bought this many.
    Done { job: Job, seconds: u8 },
    /// The exit opens.
    Unlocked,
    /// The clock has run out.
    Closing,
    /// The threat has reached this whole number.
    Threat(u8),
    /// An alarm has begun.
    Alarm,
    /// One has been silenced.
    Silenced,
    /// The boss has begun this phase, from zero.
    BossPhase(u8),
    /// A player picked up loot of this value.
    Took { player: PlayerId, credits: u32 },
    /// A player got this much out.
    Banked { player: PlayerId, credits: u32 },
    /// A player is down.
    Downed(PlayerId),
    /// A player is up again.
    Revived(PlayerId),
    /// A player is dead.
    Died(PlayerId, Death),
}
