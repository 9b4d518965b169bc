//! The clock, the objectives, the loot and the crew.

use std::ops::Range;

use crate::heist::Job;

/// Spheres in a run, unless another number is asked for.
pub(crate) const SPHERES: u8 = 5;
/// Seconds on the clock as a heist begins. What a crew buys brings it to 12 or 15 minutes.
pub(crate) const CLOCK: f32 = 600.0;
/// Seconds that the exit takes to close when the clock has run out.
pub(crate) const CLOSING_TIME: f32 = 45.0;
/// Seconds that a gate takes otherwise.
pub(crate) const GATE_TIME: f32 = 2.5;
/// Seconds for which the entry waits for stragglers, and for which a crew on a bridge waits for the undecided.
pub(crate) const STRAGGLING: (f32, f32) = (40.0, 60.0);
/// Metres past a gate at which a player is clear of it.
pub const CLEAR_OF_GATE: f32 = 10.0;
/// Metres of gap at which a closing gate crushes whoever is in it.
pub(crate) const CRUSHING_GAP: f32 = 1.2;

/// Small objectives that stand at once, the seconds that each buys, and the seconds until it lapses.
pub(crate) const ERRANDS: (usize, u8, f32) = (2, 12, 100.0);
/// Seconds from one small objective to the next.
pub(crate) const ERRAND_GAP: f32 = 8.0;
/// Seconds that a dare buys, and until it lapses.
pub const DARE: (u8, f32) = (75, 210.0);
/// Seconds until the first dare, and from one to the next.
pub(crate) const DARE_GAP: (f32, f32) = (60.0, 110.0);
/// Credits for a marked enemy.
pub(crate) const BOUNTY: u32 = 120;
/// Metres within which the HUD shows where a hidden cache is, and not only how far.
pub const CACHE_SHOWS: f32 = 45.0;

/// Seconds of holding Use that `job` takes, if it is done so.
pub const fn work(job: Job) -> Option<f32> {
    match job {
        Job::Breaker => Some(2.0),
        Job::Terminal => Some(2.5),
        Job::PowerSource => Some(4.0),
        Job::Transmitter => Some(5.0),
        _ => None,
    }
}

/// Seconds for which someone must stay with a power source.
pub(crate) const SPIN_UP: u8 = 35;
/// Metres a second squared in the puzzle's chamber. It is weak, so that no fall there hurts.
pub(crate) const CHAMBER_PULL: f32 = 8.0;
/// Blocks in the puzzle, and the fewest switches that may solve it.
pub(crate) const PUZZLE: (u32, usize) = (9, 4);

/// Metres from the middle of the body within which a thing can be used, and salvage is picked up.
pub const REACH: (f32, f32) = (2.8, 2.2);
/// Credits for a piece of salvage.
pub(crate) const SALVAGE: Range<u32> = 12..28;
/// Credits in a hidden cache, and the seconds that it takes to open.
pub(crate) const CACHE: (Range<u32>, f32) = (50..90, 2.0);
/// The same for a strongbox.
pub(crate) const STRONGBOX: (Range<u32>, f32) = (130..210, 4.0);
/// Credits for a relic.
pub(crate) const RELIC: Range<u32> = 380..520;
/// What each sphere of depth adds to all loot, as a part of its value.
pub const DEPTH_BONUS: f32 = 0.35;
/// Metres a second that a throw adds, and the radius of what is thrown.
pub(crate) const THROW: (f32, f32) = (16.0, 0.45);

/// Metres a second at which an alarm spreads.
pub(crate) const ALARM_SPEED: f32 = 8.0;
/// Seconds before its siren can be reached, and seconds that silencing it takes.
pub(crate) const SIREN: (f32, f32) = (16.0, 3.0);

/// Seconds after being hurt before health comes back, and how much does each second.
pub(crate) const MENDING: (f32, f32) = (6.0, 5.0);
/// Seconds for which a downed player lasts.
pub(crate) const BLEED_OUT: f32 = 45.0;
/// The same with nobody left to help, and the seconds until a restarter works.
pub(crate) const LAST_BREATH: f32 = 3.0;
/// Times in each sphere that a lone player, whom nobody can revive, gets up without a restarter.
pub(crate) const LONE_RESTARTS: u8 = 1;
/// Seconds that reviving takes, the health that it gives, and the seconds for which nothing then hurts.
pub(crate) const REVIVE: (f32, f32, f32) = (3.0, 50.0, 2.5);
