//! The `bot` command, which joins a game and plays it.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use hullfall_bots::{Bot, Temper};
use hullfall_net::{
    Client, ClientEvent, DisconnectReason, Invite, NodeThread, PlayerView, SeatKey, WaitReminder,
};
use serde_json::{Value, json};

use crate::output::{eprint, print};
use crate::{CommandResult, catch_interrupts, exit_code};

/// The time between checks of the client.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// The time between JSON reports of the players.
const REPORT_INTERVAL: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// From the host. The sentence that it came in will do
    #[arg(required = true)]
    invite: Vec<String>,
    /// What the others see it as
    #[arg(long, default_value = "Bot")]
    name: String,
    /// Keep the key to its seat in this folder, so that it gets the seat back after a restart
    #[arg(long, value_name = "FOLDER")]
    profile: Option<PathBuf>,
    /// Decides what it does
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How much it risks in a heist
    #[arg(long, value_enum, default_value_t)]
    temper: Temper,
}

fn describe_player(client: &Client, player: &PlayerView) -> Value {
    let roster_entry = client.roster().iter().find(|(id, _)| *id == player.id);
    json!({
        "seat": player.id,
        "name": roster_entry.map(|(_, name)| name),
        "position": player.actor.character.position,
        "state": player.actor.character.stance,
    })
}

/// Returns a report of every player that the client is drawing, starting with its own.
fn describe_view(client: &Client, now: Duration) -> Option<Value> {
    let view = client.frame(now)?.later;
    let players: Vec<_> = view
        .players
        .iter()
        .map(|player| describe_player(client, player))
        .collect();
    Some(json!({
        "time": view.time,
        "players": players,
        "corrections": client.stats().corrections,
    }))
}

fn print_chat(events: Vec<ClientEvent>) {
    for event in events {
        if let ClientEvent::Chat { from, text } = event {
            match from {
                Some(name) => eprint(format!("<{name}> {text}")),
                None => eprint(text),
            }
        }
    }
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> CommandResult {
    let bot = Bot::new(arguments.seed, arguments.temper);
    let invite: Invite = arguments.invite.join(" ").parse()?;
    let key = match &arguments.profile {
        Some(folder) => SeatKey::claim(folder, &arguments.name)?,
        None => SeatKey::random(),
    };
    let guest = NodeThread::join(&invite, &arguments.name, key, |guest| {
        guest.client.set_autopilot(bot);
    })?;
    let is_interrupted = catch_interrupts()?;
    let mut reminder = WaitReminder::default();
    let mut last_report = Duration::ZERO;

    // Nothing is printed inside `with`, because a blocked terminal would then stop the client.
    while !is_interrupted() {
        std::thread::sleep(POLL_INTERVAL);
        if let Some(waiting) = guest.with(|guest, now| reminder.poll(guest.client.waiting(), now)) {
            eprint(waiting);
        }
        let report = guest.with(|guest, now| {
            if !json || now < last_report + REPORT_INTERVAL {
                return None;
            }
            last_report = now;
            describe_view(&guest.client, now)
        });
        if let Some(report) = report {
            print(report);
        }
        // The reason is read before the chat, so that no line that came before it is missed.
        let disconnect_reason = guest.with(|guest, _| guest.client.disconnect_reason().cloned());
        print_chat(guest.with(|guest, _| guest.client.take_events()));
        if let Some(reason) = disconnect_reason {
            if json {
                print(json!({ "farewell": reason.to_string() }));
            } else {
                print(&reason);
            }
            return Ok(exit_code(reason == DisconnectReason::Closed));
        }
    }
    Ok(ExitCode::SUCCESS)
}
