//! Enemies, and how they grow with the threat.

use anydown::motion::Settings;

use crate::heist::FoeKind;

/// One kind of enemy, at no threat.
#[derive(Clone, Copy, Debug)]
pub struct Breed {
    /// As the HUD shows it.
    pub name: &'static str,
    /// Damage that kills it.
    pub health: f32,
    /// Metres round its axis that count as a hit, which is kinder than its true size.
    pub girth: f32,
    /// Metres that it sees.
    pub sight: f32,
    /// Metres from which it attacks.
    pub range: f32,
    /// Metres that it likes to keep from its prey.
    pub distance: f32,
    /// Seconds for which it announces an attack.
    pub warning: f32,
    /// Seconds between attacks.
    pub rest: f32,
    /// Shots in an attack.
    pub shots: u8,
    /// For each.
    pub damage: f32,
    /// How many come in a wave in place of one.
    pub pack: u8,
    /// Degrees from its aim within which a shot goes.
    pub spread: f32,
}

/// The tuning of `kind`.
pub const fn breed(kind: FoeKind) -> Breed {
    const TROOPER: Breed = Breed {
        name: "Trooper",
        health: 70.0,
        girth: 0.65,
        sight: 70.0,
        range: 60.0,
        distance: 13.0,
        warning: 0.8,
        rest: 2.6,
        shots: 3,
        damage: 7.0,
        pack: 1,
        spread: 3.0,
    };
    match kind {
        FoeKind::Trooper => TROOPER,
        FoeKind::Crawler => Breed {
            name: "Crawler",
            health: 40.0,
            girth: 0.8,
            sight: 35.0,
            range: 6.5,
            distance: 0.0,
            warning: 0.55,
            rest: 1.5,
            shots: 1,
            damage: 13.0,
            pack: 3,
            ..TROOPER
        },
        FoeKind::Drone => Breed {
            name: "Drone",
            health: 30.0,
            girth: 0.95,
            sight: 80.0,
            distance: 17.0,
            warning: 0.7,
            rest: 2.4,
            shots: 2,
            damage: 6.0,
            ..TROOPER
        },
        FoeKind::Heavy => Breed {
            name: "Heavy",
            health: 240.0,
            girth: 0.95,
            sight: 120.0,
            range: 130.0,
            distance: 20.0,
            warning: 1.3,
            rest: 3.8,
            shots: 1,
            damage: 28.0,
            spread: 2.0,
            ..TROOPER
        },
        FoeKind::Warden => Breed {
            name: "The Warden",
            health: 2100.0,
            girth: 1.5,
            warning: 1.5,
            rest: 2.4,
            shots: 5,
            damage: 4.0,
            spread: 4.0,
            ..TROOPER
        },
        FoeKind::Emitter => Breed {
            name: "Emitter",
            health: 90.0,
            girth: 1.2,
            sight: 0.0,
            ..TROOPER
        },
    }
}

/// The controller's tuning for `kind`. A trooper wears the player's suit.
pub fn body(kind: FoeKind) -> Settings {
    let mut body = super::player();
    match kind {
        FoeKind::Trooper => {}
        FoeKind::Crawler => (body.height, body.radius, body.walk_speed) = (0.8, 0.35, 8.0),
        FoeKind::Drone | FoeKind::Emitter => {
            (
                body.height,
                body.radius,
                body.fly_speed,
                body.air_acceleration,
            ) = (0.8, 0.4, 30.0, 22.0)
        }
        FoeKind::Heavy => (body.height, body.radius, body.walk_speed) = (2.25, 0.45, 2.8),
        FoeKind::Warden => {
            (body.height, body.radius, body.walk_speed) = (4.4, 0.9, 3.2);
            (body.power_strength, body.safe_landing_speed) = (34.0, 1000.0);
        }
    }
    body
}

/// The most enemies that a sphere holds, asleep or awake.
pub(crate) const MAX_FOES: usize = 320;
/// With no player within this many metres, an enemy on patrol stands still and costs nothing.
pub(crate) const WAKE_DISTANCE: f32 = 150.0;
/// The cosine of the angle from its facing within which an enemy on patrol sees.
pub const FIELD_OF_VIEW: f32 = 0.3;
/// Metres within which a shift is heard, and within which its flash is seen from any side.
pub(crate) const SHIFT_TELL: (f32, f32) = (45.0, 100.0);
/// Metres within which an enemy that finds a player, or is hurt, is heard by others.
pub(crate) const SHOUT: f32 = 30.0;
/// Seconds in sight before a player is recognised.
pub(crate) const RECOGNITION: f32 = 0.6;
/// Seconds out of sight before a hunt becomes a search, and seconds of search, besides the way there.
pub const PATIENCE: (f32, f32) = (4.0, 12.0);
/// Seconds for which the dead lie.
pub(crate) const CORPSE_TIME: f32 = 7.0;
/// Times the health of its kind, for a marked enemy.
pub(crate) const ELITE_HEALTH: f32 = 2.5;
/// Metres a second of a bolt.
pub(crate) const BOLT_SPEED: f32 = 80.0;
/// Metres a second of a heavy's shell, the metres from a player at which it bursts, and those that the burst reaches.
pub const FLAK: (f32, f32, f32) = (70.0, 2.5, 5.0);
/// Metres a second of a crawler's lunge, the seconds that it lasts, and the metres within which it bites.
pub(crate) const LUNGE: (f32, f32, f32) = (15.0, 0.45, 1.5);

/// Metres a second squared of the boss's heave, and the seconds that it lasts.
pub(crate) const HEAVE: (f32, f32) = (15.0, 4.0);
/// The same for its well.
pub(crate) const WELL: (f32, f32) = (15.0, 2.6);
/// Metres that the blast at the end of a well or a slam reaches, and its damage in the middle.
pub const SHOCKWAVE: (f32, f32) = (9.0, 28.0);
/// The parts of its health at which the boss begins its second phase and its third.
pub const BOSS_PHASES: [f32; 2] = [0.67, 0.33];

/// Threat gained in each minute, in each minute of each alarm, and for each sphere of depth.
pub const THREAT: (f32, f32, f32) = (0.33, 0.3, 0.6);

/// What a level of threat means.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub(crate) struct Pressure {
    /// Seconds between waves.
    pub interval: f32,
    /// Enemies in a wave.
    pub wave: f32,
    /// With this many on the hunt, no wave comes.
    pub most_hunters: f32,
    /// Enemies that may attack one player at once.
    pub attackers: f32,
    /// Times each breed's `rest`.
    pub rest: f32,
    /// Times its `spread`.
    pub spread: f32,
    /// Times its `health`.
    pub health: f32,
}

/// The pressure at this `threat` on a crew of `players`.
pub(crate) fn pressure(threat: f32, players: usize) -> Pressure {
    let others = players.saturating_sub(1) as f32;
    Pressure {
        interval: 42.0 / (1.0 + 0.45 * threat),
        wave: (1.6 + 0.75 * threat) * (1.0 + 0.5 * others),
        most_hunters: ((6.0 + 3.5 * threat) * (1.0 + 0.5 * others)).min(100.0),
        attackers: 2.0 + 0.6 * threat,
        rest: 1.0 / (1.0 + 0.16 * threat),
        spread: 1.0 / (1.0 + 0.25 * threat),
        health: (1.0 + 0.1 * threat) * (1.0 + 0.12 * others),
    }
}

/// Metres from a player between which a wave comes out, where no player can see it.
pub(crate) const WAVE_DISTANCE: (f32, f32) = (25.0, 260.0);
/// The threat from which waves have heavies.
pub(crate) const HEAVY_THREAT: f32 = 1.8;
/// What each player beyond the first adds to the boss's health, as a part of it.
pub(crate) const BOSS_HEALTH_PER_PLAYER: f32 = 0.6;
