//! Enemies, and how they scale with the threat.

use anydown::motion::Settings;

use crate::heist::EnemyKind;

/// The tuning of one kind of enemy, before it is scaled by the threat.
#[derive(Clone, Copy, Debug)]
pub struct EnemyStats {
    /// The name that the HUD shows.
    pub name: &'static str,
    /// The damage that kills the enemy.
    pub health: f32,
    /// The radius of the hitbox in metres. It is larger than the body, to be kind to the player.
    pub hit_radius: f32,
    /// Metres that the enemy can see.
    pub sight_range: f32,
    /// Metres within which the enemy attacks.
    pub attack_range: f32,
    /// Metres that the enemy tries to keep from its target.
    pub preferred_distance: f32,
    /// Seconds for which an attack is telegraphed.
    pub telegraph_time: f32,
    /// Seconds between attacks.
    pub cooldown: f32,
    /// The number of shots in an attack.
    pub shots: u8,
    /// The damage of each shot or bite.
    pub damage: f32,
    /// The number of this kind that spawn together, as one member of a wave.
    pub pack_size: u8,
    /// The largest angle in degrees between a shot and the aim.
    pub spread: f32,
}

/// Returns the tuning of `kind`.
pub const fn enemy_stats(kind: EnemyKind) -> EnemyStats {
    const TROOPER: EnemyStats = EnemyStats {
        name: "Trooper",
        health: 70.0,
        hit_radius: 0.65,
        sight_range: 70.0,
        attack_range: 60.0,
        preferred_distance: 13.0,
        telegraph_time: 0.8,
        cooldown: 2.6,
        shots: 3,
        damage: 7.0,
        pack_size: 1,
        spread: 3.0,
    };
    match kind {
        EnemyKind::Trooper => TROOPER,
        EnemyKind::Crawler => EnemyStats {
            name: "Crawler",
            health: 40.0,
            hit_radius: 0.8,
            sight_range: 35.0,
            attack_range: 6.5,
            preferred_distance: 0.0,
            telegraph_time: 0.55,
            cooldown: 1.5,
            shots: 1,
            damage: 13.0,
            pack_size: 3,
            ..TROOPER
        },
        EnemyKind::Drone => EnemyStats {
            name: "Drone",
            health: 30.0,
            hit_radius: 0.95,
            sight_range: 80.0,
            preferred_distance: 17.0,
            telegraph_time: 0.7,
            cooldown: 2.4,
            shots: 2,
            damage: 6.0,
            ..TROOPER
        },
        EnemyKind::Heavy => EnemyStats {
            name: "Heavy",
            health: 240.0,
            hit_radius: 0.95,
            sight_range: 120.0,
            attack_range: 130.0,
            preferred_distance: 20.0,
            telegraph_time: 1.3,
            cooldown: 3.8,
            shots: 1,
            damage: 28.0,
            spread: 2.0,
            ..TROOPER
        },
        EnemyKind::Warden => EnemyStats {
            name: "The Warden",
            health: 2100.0,
            hit_radius: 1.5,
            telegraph_time: 1.5,
            cooldown: 2.4,
            shots: 5,
            damage: 4.0,
            spread: 4.0,
            ..TROOPER
        },
        EnemyKind::Emitter => EnemyStats {
            name: "Emitter",
            health: 90.0,
            hit_radius: 1.2,
            sight_range: 0.0,
            ..TROOPER
        },
    }
}

/// Returns the movement settings of `kind`. A trooper has the player's.
pub fn enemy_settings(kind: EnemyKind) -> Settings {
    let mut settings = super::player();
    match kind {
        EnemyKind::Trooper => {}
        EnemyKind::Crawler => {
            settings.height = 0.8;
            settings.radius = 0.35;
            settings.walk_speed = 8.0;
        }
        EnemyKind::Drone | EnemyKind::Emitter => {
            settings.height = 0.8;
            settings.radius = 0.4;
            settings.fly_speed = 30.0;
            settings.air_acceleration = 22.0;
        }
        EnemyKind::Heavy => {
            settings.height = 2.25;
            settings.radius = 0.45;
            settings.walk_speed = 2.8;
        }
        EnemyKind::Warden => {
            settings.height = 4.4;
            settings.radius = 0.9;
            settings.walk_speed = 3.2;
            settings.power_strength = 34.0;
            settings.safe_landing_speed = 1000.0;
        }
    }
    settings
}

/// The most enemies that a sphere holds, asleep or awake.
pub(crate) const MAX_ENEMIES: usize = 320;
/// With no player within this many metres, an enemy on patrol sleeps: it stands still and costs nothing.
pub(crate) const WAKE_DISTANCE: f32 = 150.0;
/// The cosine of the angle from its facing within which an enemy on patrol sees.
pub(crate) const VIEW_CONE_COS: f32 = 0.3;
/// Metres within which enemies hear a player shift gravity.
pub(crate) const SHIFT_NOISE_RADIUS: f32 = 45.0;
/// Metres within which enemies see the flash of a shift, whichever way they face.
pub(crate) const SHIFT_FLASH_RANGE: f32 = 100.0;
/// Metres within which others hear an enemy that spots a player or is hurt.
pub(crate) const SHOUT_RADIUS: f32 = 30.0;
/// Seconds for which a player must be in sight before an enemy starts to hunt them.
pub(crate) const RECOGNITION_TIME: f32 = 0.6;
/// Seconds for which its target must be out of sight before an enemy's hunt becomes a search.
pub(crate) const HUNT_TIMEOUT: f32 = 4.0;
/// Seconds for which an enemy searches, besides the time that it needs to get there.
pub(crate) const SEARCH_TIME: f32 = 12.0;
/// Seconds for which a corpse stays.
pub(crate) const CORPSE_TIME: f32 = 7.0;
/// The factor on the health of a keyholder or a bounty.
pub(crate) const ELITE_HEALTH_SCALE: f32 = 2.5;

/// Metres a second at which a bolt flies.
pub(crate) const BOLT_SPEED: f32 = 80.0;
/// Metres a second at which a heavy's flak shell flies.
pub const FLAK_SPEED: f32 = 70.0;
/// Metres from a player at which a flak shell explodes.
pub const FLAK_FUSE_RADIUS: f32 = 2.5;
/// Metres that a flak shell's explosion reaches.
pub const FLAK_RADIUS: f32 = 5.0;
/// Metres a second at which a crawler lunges.
pub(crate) const LUNGE_SPEED: f32 = 15.0;
/// Seconds that a lunge lasts.
pub(crate) const LUNGE_TIME: f32 = 0.45;
/// Metres within which a lunging crawler bites.
pub(crate) const BITE_RANGE: f32 = 1.5;

/// The gravity of the boss's heave, in metres a second squared.
pub(crate) const HEAVE_STRENGTH: f32 = 15.0;
/// Seconds that the boss's heave lasts.
pub(crate) const HEAVE_TIME: f32 = 4.0;
/// The gravity of the boss's well, in metres a second squared.
pub(crate) const WELL_STRENGTH: f32 = 15.0;
/// Seconds that the boss's well lasts.
pub(crate) const WELL_TIME: f32 = 2.6;
/// Metres that the shockwave at the end of a well or a slam reaches.
pub const SHOCKWAVE_RADIUS: f32 = 9.0;
/// The damage at the centre of a shockwave.
pub(crate) const SHOCKWAVE_DAMAGE: f32 = 28.0;
/// The fractions of its health at which the boss begins its second phase and its third.
pub const BOSS_PHASES: [f32; 2] = [0.67, 0.33];
/// What each player after the first adds to the boss's health, as a fraction of it.
pub(crate) const BOSS_HEALTH_PER_PLAYER: f32 = 0.6;

/// The threat gained in each minute.
pub(crate) const THREAT_PER_MINUTE: f32 = 0.33;
/// The further threat gained in each minute for each alarm that is sounding.
pub(crate) const THREAT_PER_ALARM_MINUTE: f32 = 0.3;
/// The threat that a raid starts with for each sphere of depth.
pub(crate) const THREAT_PER_DEPTH: f32 = 0.6;
/// The threat from which waves include heavies.
pub(crate) const MIN_HEAVY_THREAT: f32 = 1.8;
/// A wave spawns further than this many metres from every player.
pub(crate) const MIN_WAVE_DISTANCE: f32 = 25.0;
/// A wave spawns within this many metres of its target, if there are enough spawn points that near.
pub(crate) const MAX_WAVE_DISTANCE: f32 = 260.0;

/// The difficulty that follows from a level of threat and the size of the crew.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub(crate) struct Difficulty {
    /// Seconds between waves.
    pub(crate) wave_interval: f32,
    /// The number of enemies in a wave.
    pub(crate) wave_size: f32,
    /// No wave starts while this many enemies are searching or hunting.
    pub(crate) max_alerted: f32,
    /// The most enemies that may attack one player at once.
    pub(crate) max_attackers: f32,
    /// The factor on [`EnemyStats::cooldown`].
    pub(crate) cooldown_scale: f32,
    /// The factor on [`EnemyStats::spread`].
    pub(crate) spread_scale: f32,
    /// The factor on [`EnemyStats::health`].
    pub(crate) health_scale: f32,
}

/// Returns the difficulty at this `threat` for a crew of `player_count`.
pub(crate) fn difficulty(threat: f32, player_count: usize) -> Difficulty {
    let teammates = player_count.saturating_sub(1) as f32;
    Difficulty {
        wave_interval: 42.0 / (1.0 + 0.45 * threat),
        wave_size: (1.6 + 0.75 * threat) * (1.0 + 0.5 * teammates),
        max_alerted: ((6.0 + 3.5 * threat) * (1.0 + 0.5 * teammates)).min(100.0),
        max_attackers: 2.0 + 0.6 * threat,
        cooldown_scale: 1.0 / (1.0 + 0.16 * threat),
        spread_scale: 1.0 / (1.0 + 0.25 * threat),
        health_scale: (1.0 + 0.1 * threat) * (1.0 + 0.12 * teammates),
    }
}
