//! The words that the game shows for tasks, interactions and players' conditions.
//!
//! A control's ID in braces, such as `{use}`, is drawn as its keycap.

use hullfall_sim::heist::{Condition, Death, Interaction, LootKind, TaskKind};

use crate::session::Session;

/// Returns what a task asks the player to do.
pub(crate) fn task_instruction(kind: TaskKind) -> &'static str {
    match kind {
        TaskKind::Transmitter => "Hack the transmitter",
        TaskKind::Keyholder => "Kill the keyholder",
        TaskKind::Breaker => "Throw the breakers",
        TaskKind::Emitter => "Shoot the shield emitters",
        TaskKind::PowerSource => "Start the power source",
        TaskKind::SpinUp => "Stay while it spins up",
        TaskKind::Boss => "Kill the Warden, in its hall",
        TaskKind::Core => "Bring the core to its socket",
        TaskKind::Terminal => "Hack a terminal",
        TaskKind::Cull => "Kill enemies",
        TaskKind::AirKills => "Kill while you fall",
        TaskKind::Salvage => "Pick up salvage",
        TaskKind::Bounty => "Kill the marked heavy",
        TaskKind::Cache => "Find the hidden cache",
        TaskKind::Walk => "Reach the plaza",
        TaskKind::Fall => "Fall to the beacon",
        TaskKind::Roll => "Roll out of a landing",
        TaskKind::Crack => "Crack the strongbox",
        TaskKind::Silence => "Silence the alarm",
    }
}

/// Returns the name of the thing that a task is done to, if there is one such thing.
pub(crate) fn task_target(kind: TaskKind) -> Option<&'static str> {
    Some(match kind {
        TaskKind::Transmitter => "Transmitter",
        TaskKind::Keyholder => "Keyholder",
        TaskKind::Breaker => "Breaker",
        TaskKind::Emitter => "Emitter",
        TaskKind::PowerSource => "Power source",
        TaskKind::SpinUp => "Power source",
        TaskKind::Boss => "The Warden",
        TaskKind::Core => "Gyre",
        TaskKind::Terminal => "Terminal",
        TaskKind::Salvage => "Salvage",
        TaskKind::Bounty => "Bounty",
        TaskKind::Cache => "Cache",
        TaskKind::Walk => "Plaza",
        TaskKind::Fall => "Beacon",
        TaskKind::Crack => "Strongbox",
        TaskKind::Cull | TaskKind::AirKills | TaskKind::Roll | TaskKind::Silence => return None,
    })
}

/// Returns how to do a task, where that is not obvious.
pub(crate) fn task_hint(kind: TaskKind) -> Option<&'static str> {
    Some(match kind {
        TaskKind::Breaker => {
            "The breakers are on the outer walls. Make a wall your floor with {plane}, and hold {use}."
        }
        TaskKind::Core => {
            "Face a wall and press {use}: it becomes the floor, and the core falls until something stops it."
        }
        TaskKind::SpinUp => "Someone must stay in this hall. Powers are refused here.",
        _ => return None,
    })
}

/// Returns the tutorial's instruction for the step with this task. The last step has no task.
pub(crate) fn tutorial_step(kind: Option<TaskKind>) -> &'static str {
    match kind {
        Some(TaskKind::Walk) => {
            "Run with {move} and look with {look}. Go through the gate and over the lip: here, down is toward whatever ground is near."
        }
        Some(TaskKind::Fall) => {
            "Down is yours to choose. Aim at the beacon overhead and press {directional} to fall to it. Press it again to steer, or to brake."
        }
        Some(TaskKind::Roll) => {
            "Press {reset_gravity} to give gravity back. A long fall hurts: press {dodge} just before you land, to roll. Any jump will do to try it."
        }
        Some(TaskKind::Cull) => {
            "Drones are coming. A red line means one is about to fire. Shoot with {fire}, strike with {melee}, and change weapons with {swap}."
        }
        Some(TaskKind::Salvage) => {
            "Salvage is quiet money, and ammunition. Fall to the marker. {plane} makes the wall that you aim at your floor, and {surface_run} runs round corners."
        }
        Some(TaskKind::Crack) => {
            "The good stuff is loud. Hold {use} at the strongbox. The framed zone round it refuses powers, so walk in."
        }
        Some(TaskKind::Silence) => {
            "The alarm spreads, and wakes whatever it reaches. When its siren can be reached, hold {use} to silence it."
        }
        _ => {
            "Lift the relic with {use} and take it to the exit. {fire} throws it, and it falls with your gravity. Only what you carry out is yours."
        }
    }
}

/// Returns what the Use button would do. It may have a player's name in it, so it names no control.
pub(crate) fn use_action(interaction: Interaction, session: &Session) -> String {
    let action = match interaction {
        Interaction::Revive(player) => &format!("Revive {}", session.player_name(player)),
        Interaction::Work(TaskKind::Breaker) => "Throw the breaker",
        Interaction::Work(TaskKind::PowerSource) => "Start the power source",
        Interaction::Work(_) => "Hack",
        Interaction::Take(LootKind::Strongbox, _) => "Crack it (raises an alarm)",
        Interaction::Take(LootKind::Relic, _) => "Lift the relic",
        Interaction::Take(..) => "Open the cache",
        Interaction::Silence(_) => "Silence the alarm",
        Interaction::Switch => "Make this wall the floor",
        Interaction::Drop => "Put down",
    };
    action.to_owned()
}

/// Returns the words for a player's condition, which are empty for a player who is up.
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

/// Formats a countdown, such as `2:05`. It rounds up to a whole second.
pub(crate) fn minutes_and_seconds(seconds: f32) -> String {
    let whole = seconds.max(0.0).ceil() as u32;
    format!("{}:{:02}", whole / 60, whole % 60)
}

/// Formats a number with commas between its thousands, such as `1,400`.
pub(crate) fn thousands(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        rest => format!("{},{:03}", thousands(rest), number % 1000),
    }
}
