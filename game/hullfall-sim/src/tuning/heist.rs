//! The clock, the objectives, the loot and the crew.

use std::ops::Range;

use crate::heist::TaskKind;

/// The number of spheres in a run, unless another is asked for.
pub(crate) const DEFAULT_SPHERE_COUNT: u8 = 5;
/// Seconds on the clock as a raid starts. The time that a crew earns brings it to 12 or 15 minutes.
pub(crate) const STARTING_CLOCK: f32 = 600.0;
/// Seconds that the exit takes to close when the clock has run out.
pub(crate) const EXIT_CLOSING_TIME: f32 = 45.0;
/// Seconds that a gate takes to open or close at any other time.
pub(crate) const GATE_TIME: f32 = 2.5;
/// Seconds for which the entry stays open for stragglers.
pub(crate) const ENTRY_TIMEOUT: f32 = 40.0;
/// Seconds for which a crew on a bridge waits for players who have not chosen.
pub(crate) const CHOICE_TIMEOUT: f32 = 60.0;
/// Metres past a gate at which a player is clear of it.
pub const GATE_CLEARANCE: f32 = 10.0;
/// The gap in metres at which a closing gate crushes whoever is in it.
pub(crate) const CRUSHING_GAP: f32 = 1.2;

/// The number of errands that are on offer at once.
pub(crate) const MAX_ERRANDS: usize = 2;
/// Seconds that an errand adds to the clock.
pub(crate) const ERRAND_REWARD: u8 = 12;
/// Seconds until an errand expires.
pub(crate) const ERRAND_LIFETIME: f32 = 100.0;
/// Seconds from one errand to the next.
pub(crate) const ERRAND_INTERVAL: f32 = 8.0;
/// Seconds that a dare adds to the clock.
pub const DARE_REWARD: u8 = 75;
/// Seconds until a dare expires.
pub const DARE_LIFETIME: f32 = 210.0;
/// Seconds from the start of a raid to its first dare.
pub(crate) const FIRST_DARE_DELAY: f32 = 60.0;
/// Seconds from the end of one dare to the next.
pub(crate) const DARE_INTERVAL: f32 = 110.0;
/// Credits for killing a bounty or the boss.
pub(crate) const BOUNTY_CREDITS: u32 = 120;
/// Metres within which the HUD shows where a hidden cache is, and not only how far away.
pub const CACHE_REVEAL_DISTANCE: f32 = 45.0;

/// Returns the seconds for which Use must be held to do a task, if that is how the task is done.
pub const fn hold_seconds(kind: TaskKind) -> Option<f32> {
    match kind {
        TaskKind::Breaker => Some(2.0),
        TaskKind::Terminal => Some(2.5),
        TaskKind::PowerSource => Some(4.0),
        TaskKind::Transmitter => Some(5.0),
        _ => None,
    }
}

/// Seconds for which someone must stay with a power source.
pub(crate) const SPIN_UP_TIME: u8 = 35;
/// The gravity in the puzzle's chamber, in metres a second squared. It is weak, so that no fall there hurts.
pub(crate) const PUZZLE_GRAVITY: f32 = 8.0;
/// The number of blocks in the puzzle.
pub(crate) const PUZZLE_BLOCK_COUNT: u32 = 9;
/// The range in which the number of moves in a puzzle's shortest solution lies.
pub(crate) const PUZZLE_MOVES: Range<usize> = 4..6;

/// Metres from the centre of the body within which a thing can be used.
pub const USE_REACH: f32 = 2.8;
/// Metres from the centre of the body within which salvage is picked up.
pub(crate) const SALVAGE_REACH: f32 = 2.2;
/// Credits for a piece of salvage.
pub(crate) const SALVAGE_VALUE: Range<u32> = 12..28;
/// Credits in a hidden cache.
pub(crate) const CACHE_VALUE: Range<u32> = 50..90;
/// Seconds that opening a cache takes.
pub(crate) const CACHE_OPEN_TIME: f32 = 2.0;
/// Credits in a strongbox.
pub(crate) const STRONGBOX_VALUE: Range<u32> = 130..210;
/// Seconds that cracking a strongbox takes.
pub(crate) const STRONGBOX_OPEN_TIME: f32 = 4.0;
/// Credits for a relic.
pub(crate) const RELIC_VALUE: Range<u32> = 380..520;
/// The radius in metres with which a relic collides.
pub(crate) const RELIC_RADIUS: f32 = 0.45;
/// Metres a second that a throw adds to a relic.
pub(crate) const THROW_SPEED: f32 = 16.0;
/// What each sphere of depth adds to all loot, as a fraction of its value.
pub const DEPTH_BONUS: f32 = 0.35;

/// Metres a second at which an alarm spreads.
pub(crate) const ALARM_SPEED: f32 = 8.0;
/// Seconds for which an alarm sounds before it can be silenced.
pub(crate) const SIREN_LOCK_TIME: f32 = 16.0;
/// Seconds that silencing an alarm takes.
pub(crate) const SILENCE_TIME: f32 = 3.0;

/// Seconds after being hurt before a player's health regenerates.
pub(crate) const REGEN_DELAY: f32 = 6.0;
/// Health that a player then regains each second.
pub(crate) const REGEN_RATE: f32 = 5.0;
/// Seconds for which a downed player survives.
pub(crate) const BLEED_OUT_TIME: f32 = 45.0;
/// Seconds for which a downed player survives with nobody left to help. A self-revive takes as long.
pub(crate) const LAST_BREATH_TIME: f32 = 3.0;
/// Extra self-revives in each sphere for a solo player, whom nobody else can revive.
pub(crate) const SOLO_SELF_REVIVES: u8 = 1;
/// Seconds that reviving a teammate takes.
pub(crate) const REVIVE_TIME: f32 = 3.0;
/// The health of a player who has just been revived.
pub(crate) const REVIVE_HEALTH: f32 = 50.0;
/// Seconds for which a revived player cannot be hurt.
pub(crate) const REVIVE_INVULNERABILITY: f32 = 2.5;
