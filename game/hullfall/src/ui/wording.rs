//! What the game calls things.

use hullfall_sim::heist::{Condition, Death, Job, LootKind, Notice, Use};
use hullfall_sim::tuning;

use crate::session::Session;

/// What to do, and what to call the thing that it is done to.
pub(crate) fn job(job: Job) -> (&'static str, &'static str) {
    match job {
        Job::Transmitter => ("Hack the transmitter", "Transmitter"),
        Job::Keyholder => ("Kill the keyholder", "Keyholder"),
        Job::Breaker => ("Throw the breakers", "Breaker"),
        Job::Emitter => ("Shoot the shield emitters", "Emitter"),
        Job::PowerSource => ("Start the power source", "Power source"),
        Job::SpinUp => ("Stay while it spins up", "Power source"),
        Job::Boss => ("Kill the Warden, in its hall", "The Warden"),
        Job::Core => ("Bring the core to its socket", "Gyre"),
        Job::Terminal => ("Hack a terminal", "Terminal"),
        Job::Cull => ("Kill enemies", ""),
        Job::AirKills => ("Kill while you fall", ""),
        Job::Salvage => ("Pick up salvage", "Salvage"),
        Job::Bounty => ("Kill the marked heavy", "Bounty"),
        Job::Cache => ("Find the hidden cache", "Cache"),
        Job::Walk => ("Reach the plaza", "Plaza"),
        Job::Fall => ("Fall to the beacon", "Beacon"),
        Job::Roll => ("Roll out of a landing", ""),
        Job::Crack => ("Crack the strongbox", "Strongbox"),
        Job::Silence => ("Silence the alarm", ""),
    }
}

/// How to do it, where that is not plain. Keys are in braces.
pub(crate) fn advice(job: Job) -> Option<&'static str> {
    Some(match job {
        Job::Breaker => {
            "The breakers are on the outer walls. Make a wall your floor with {plane}, and hold {use}."
        }
        Job::Core => {
            "Face a wall and press {use}: it becomes the floor, and the core falls until something stops it."
        }
        Job::SpinUp => "Someone must stay in this hall. Powers are refused here.",
        _ => return None,
    })
}

/// The tutorial's words for each step, and with none, for the last.
pub(crate) fn lesson(job: Option<Job>) -> &'static str {
    match job {
        Some(Job::Walk) => {
            "Run with {move} and look with {look}. Go through the gate and over the lip: here, down is toward whatever ground is near."
        }
        Some(Job::Fall) => {
            "Down is yours to choose. Aim at the beacon overhead and press {directional} to fall to it. Press it again to steer, or to brake."
        }
        Some(Job::Roll) => {
            "Press {reset_gravity} to give gravity back. A long fall hurts: press {dodge} just before you land, to roll. Any jump will do to try it."
        }
        Some(Job::Cull) => {
            "Drones are coming. A red line means one is about to fire. Shoot with {fire}, strike with {melee}, and change weapons with {swap}."
        }
        Some(Job::Salvage) => {
            "Salvage is quiet money, and ammunition. Fall to the marker. {plane} makes the wall that you aim at your floor, and {surface_run} runs round corners."
        }
        Some(Job::Crack) => {
            "The good stuff is loud. Hold {use} at the strongbox. The framed zone round it refuses powers, so walk in."
        }
        Some(Job::Silence) => {
            "The alarm spreads, and wakes whatever it reaches. When its siren can be reached, hold {use} to silence it."
        }
        _ => {
            "Lift the relic with {use} and take it to the exit. {fire} throws it, and it falls with your gravity. Only what you carry out is yours."
        }
    }
}

pub(crate) fn prompt(prompt: Use, session: &Session) -> String {
    let verb = match prompt {
        Use::Revive(player) => return format!("Hold {{use}} Revive {}", session.name(player)),
        Use::Work(Job::Breaker) => "Throw the breaker",
        Use::Work(Job::PowerSource) => "Start the power source",
        Use::Work(_) => "Hack",
        Use::Take(LootKind::Strongbox, _) => "Crack it (raises an alarm)",
        Use::Take(LootKind::Relic, _) => "Lift the relic",
        Use::Take(..) => "Open the cache",
        Use::Silence(_) => "Silence the alarm",
        Use::Switch => "Make this wall the floor",
        Use::Drop => "Put down   {fire} Throw",
    };
    format!(
        "{}{{use}} {verb}",
        if prompt.seconds().is_some() {
            "Hold "
        } else {
            ""
        }
    )
}

pub(crate) fn condition(condition: Condition) -> &'static str {
    match condition {
        Condition::Up => "",
        Condition::Down(_) => "down",
        Condition::Dead(Death::Wounds) => "killed",
        Condition::Dead(Death::Crushed) => "crushed by the gate",
        Condition::Dead(Death::LeftBehind) => "left behind",
        Condition::Late => "watching",
    }
}

/// With whether it is bad news.
pub(crate) fn notice(notice: Notice, session: &Session) -> Option<(String, bool)> {
    let me = session.me().id;
    Some(match notice {
        Notice::Began => ("The gate is open. There is no way back.".into(), false),
        Notice::Offered {
            job: offer,
            seconds,
        } if seconds == tuning::DARE.0 => {
            (format!("Dare: {} for +{seconds} s", job(offer).0), false)
        }
        Notice::Done {
            job: done,
            seconds: 0,
        } => (
            format!(
                "{}: done",
                Some(job(done).1)
                    .filter(|name| !name.is_empty())
                    .unwrap_or(job(done).0)
            ),
            false,
        ),
        Notice::Done { job: done, seconds } => (format!("+{seconds} s  {}", job(done).0), false),
        Notice::Unlocked => ("The exit is open. Leave when you dare.".into(), false),
        Notice::Closing => ("THE GATE IS CLOSING".into(), true),
        Notice::Threat(level) => (format!("Threat {level}"), true),
        Notice::Alarm => ("ALARM".into(), true),
        Notice::Silenced => ("Alarm silenced".into(), false),
        Notice::BossPhase(phase) => (format!("The Warden: phase {}", phase + 1), true),
        Notice::Took { player, credits } if player == me => (format!("+{credits} cr"), false),
        Notice::Banked { player, credits } if player == me => {
            (format!("{credits} cr banked"), false)
        }
        Notice::Banked { player, credits } => (
            format!("{} got {credits} cr out", session.name(player)),
            false,
        ),
        Notice::Downed(player) if player != me => {
            (format!("{} is down", session.name(player)), true)
        }
        Notice::Revived(player) => (format!("{} is up", session.name(player)), false),
        Notice::Died(player, death) => (
            format!(
                "{}: {}",
                session.name(player),
                condition(Condition::Dead(death))
            ),
            true,
        ),
        _ => return None,
    })
}

/// Minutes and seconds.
pub(crate) fn clock(seconds: f32) -> String {
    let whole = seconds.max(0.0).ceil() as u32;
    format!("{}:{:02}", whole / 60, whole % 60)
}
